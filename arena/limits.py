"""The limits that apply across the arena, each well above what an event of 200 people needs."""

NAME_LENGTH = 40
REQUEST_BYTES = 1024 * 1024

QUEUED_MATCHES = 200_000
OPEN_MATCHES_PER_OWNER = 50
SLOWEST_PACE = 0.05
FASTEST_PACE = 10_000
BORROWED_BOT_SECONDS = 600
"""How long a match may hold remote bots that are not its starter's own."""

WRITES_PER_MINUTE = 3_000
"""From one address, for all but the organiser. Autoplay at full speed takes 600."""
MATCHES_PER_MINUTE = 60
SIGN_INS_PER_MINUTE = 20

SOCKETS = 10_000
SOCKETS_PER_ADDRESS = 2_000
SOCKET_MESSAGE_BYTES = 64 * 1024
