"""The limits that apply across the arena, each well above what an event of 200 people needs."""

NAME_LENGTH = 40
TITLE_LENGTH = 80
REQUEST_BYTES = 1024 * 1024

QUEUED_MATCHES = 200_000
QUEUED_CASUAL_MATCHES = 100_000
"""The rest of the queue is kept for tournaments."""
OPEN_MATCHES_PER_ADDRESS = 50
OPEN_GAUNTLET_MATCHES_PER_ADDRESS = 5_000
SLOWEST_PACE = 0.05
FASTEST_PACE = 10_000
BORROWED_BOT_SECONDS = 600
"""How long a match may hold remote bots that are not its starter's own."""

WRITES_PER_MINUTE = 3_000
"""From one address, for all but the organiser. Autoplay at full speed takes 600."""
MATCHES_PER_MINUTE = 60
SIGN_INS_PER_MINUTE = 20
SLOW_READ_SECONDS = 0.1
SLOW_READING_SECONDS_PER_MINUTE = 15
"""Processor time for one address. Of each read, only what goes beyond `SLOW_READ_SECONDS` counts."""

# Each has a connection to the database, and PostgreSQL allows 100 by default.
REQUESTS_AT_ONCE = 32
REQUESTS_AT_ONCE_PER_ADDRESS = 8
OPEN_REQUESTS_PER_ADDRESS = 2_000
CONNECTIONS_PER_ADDRESS = 3_000
BYTES_HELD_PER_ADDRESS = 64 * 1024 * 1024

SOCKETS = 10_000
SOCKETS_PER_ADDRESS = 2_000
SOCKET_MESSAGE_BYTES = 64 * 1024
