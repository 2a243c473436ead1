import socket


def narrow_connection(port, source="127.0.0.1"):
    """One for which the system buffers little, so that what is not read stays with the server's own code."""
    connection = socket.socket()
    connection.settimeout(30)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)
    connection.bind((source, 0))
    connection.connect(("127.0.0.1", port))
    return connection
