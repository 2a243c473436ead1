"""Every limit on what visitors may ask of the arena. A test holds the tables in docs/security.md to this file.

Each is well above what an event of 200 people needs.
"""

from arena.base.rates import Rate

NAME_LENGTH = 40
TITLE_LENGTH = 80
ANNOUNCEMENT_LENGTH = 200
CLASS_CELL_LENGTH = 200
CLASS_SIZE = 2_000
REQUEST_BYTES = 1024 * 1024
SOCKET_MESSAGE_BYTES = 64 * 1024
HAND_IN_BYTES = 1_000_000
KEPT_BYTES_PER_BOT = 50_000_000

BOTS_PER_OWNER = 500
ENTRANTS = 500
TOURNAMENT_MATCHES = 125_000
WEBHOOKS = 10
QUEUED_MATCHES = 200_000
QUEUED_CASUAL_MATCHES = 100_000
OPEN_MATCHES_PER_ADDRESS = 50
OPEN_GAUNTLET_MATCHES_PER_ADDRESS = 5_000
SLOWEST_PACE = 0.05
FASTEST_PACE = 10_000
BORROWED_BOT_SECONDS = 600
"""How long a match may hold remote bots that are not its starter's own."""

# Autoplay at full speed makes 600 changes a minute.
WRITES = Rate(3_000, "changes")
MATCHES = Rate(60, "matches")
INVITATIONS = Rate(60, "invitations")
DEMOS = Rate(6, "demos")
SCANS = Rate(60, "scans")
BOT_CHECKS = Rate(30, "checks")
ROOM_CHECKS = Rate(10, "room checks")
DOWNLOADS = Rate(30, "downloads")
HAND_INS = Rate(120, "hand-ins")
REGISTRATIONS = Rate(120, "registrations and moves")
SIGN_INS = Rate(20, "sign-ins")
SIGN_IN_CODES = Rate(20, "sign-in codes")
WRONG_CODES = Rate(20, "wrong door codes and personal links")
PASSWORDS = Rate(20, "admin sign-ins")
CONNECTING = Rate(3_000, "connections from one address")
RECONNECTING = Rate(120, "connections by one player")
SIGN_UPS = Rate(60, "registrations and withdrawals")
SLOW_READING = Rate(15, "seconds of slow reading")
SLOW_READ_SECONDS = 0.1
"""Of the processor time that a read takes, only what goes beyond this counts as slow reading."""

# Each request has a connection to the database, and PostgreSQL allows 100 by default.
REQUESTS_AT_ONCE = 32
REQUESTS_AT_ONCE_PER_ADDRESS = 8
OPEN_REQUESTS_PER_ADDRESS = 2_000
CONNECTIONS_PER_ADDRESS = 3_000
BYTES_HELD_PER_ADDRESS = 64 * 1024 * 1024
SOCKETS = 10_000
SOCKETS_PER_ADDRESS = 2_000
STRAY_SOCKET_BYTES_A_MINUTE = 256 * 1024

# For bots that connect out, and people at their seats.
BOT_CAPACITY = 500
BOT_MESSAGE_BYTES = 60 * 1024
BOT_MESSAGE_NESTING = 8
UNASKED_MESSAGES_A_SECOND = 20
UNASKED_MESSAGES_IN_A_BURST = 100
UNREAD_MESSAGES = 5_000
UNREAD_MESSAGES_PER_MATCH = 20
SECONDS_TO_SAY_HELLO = 10
