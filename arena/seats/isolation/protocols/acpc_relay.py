"""Stands in for an ACPC dealer's port: `python acpc_relay.py GAME_TEXT COMMAND...`.

A sandbox has a loopback of its own, which the arena cannot reach. So this runs inside it, starts
the bot, and passes bytes between the bot's connection and the socket that is its standard input.
"""

import os
import select
import socket
import subprocess
import sys
import tempfile

HOST = "127.0.0.1"
CHUNK = 2**16
POLL_SECONDS = 0.05


def _relay(arena: socket.socket, connection: socket.socket) -> None:
    other = {arena: connection, connection: arena}
    while True:
        for source in select.select(list(other), [], [])[0]:
            data = source.recv(CHUNK)
            if not data:
                return
            other[source].sendall(data)


def main() -> int:
    """Start the bot, relay its connection, and return its exit status."""
    game, *words = sys.argv[1:]
    with socket.create_server((HOST, 0)) as server, tempfile.NamedTemporaryFile("w") as file:
        file.write(game)
        file.flush()
        places = {"{host}": HOST, "{port}": str(server.getsockname()[1]), "{game}": file.name}
        for place, value in places.items():
            words = [word.replace(place, value) for word in words]
        bot = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=sys.stderr)
        while not select.select([server], [], [], POLL_SECONDS)[0]:
            if bot.poll():  # a script may end happily, and leave the bot running
                return bot.returncode
        connection = server.accept()[0]
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            with connection:
                _relay(socket.socket(fileno=os.dup(0)), connection)
        except ConnectionError:
            pass
        return bot.wait()


if __name__ == "__main__":
    sys.exit(main())
