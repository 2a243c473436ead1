"""Start the site and the workers, and look for players."""

import argparse
import socket
import threading
import webbrowser
from ipaddress import ip_address

from arena import USUAL_PORT
from arena.entry.cli import arguments
from games.errors import Refusal


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="", help="the address to listen on; by default, all of this machine's"
    )
    parser.add_argument("--port", type=arguments.port, default=USUAL_PORT, help="by default %(default)s")
    parser.add_argument("--no-browser", action="store_true", help="do not open the site in a browser")
    arguments.add_workers(parser)


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    host = _listening_address(args.host)
    boot(site=True)
    from arena.entry.serving import serve

    serve(host, args.port, args.workers, lambda port: _welcome(host, port, not args.no_browser))


def _listening_address(typed: str) -> str:
    host = typed.strip().strip("[]")
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM) if host else []
    except (OSError, UnicodeError):
        raise Refusal(f"--host {typed!r} is neither an IP address nor a name that resolves.") from None
    return min((str(entry[4][0]) for entry in found), key=lambda ip: ":" in ip, default="")


def _welcome(host: str, port: int, open_browser: bool) -> None:
    from arena.base.adapters import WSL_NAT_ADVICE, is_behind_wsl_nat
    from arena.base.web.addresses import lan_addresses, listen_on, remember_local_url, site_url
    from arena.core.accounts.tokens import issue_link_path

    everywhere = not host or ip_address(host).is_unspecified
    local = site_url("localhost" if everywhere or host in ("127.0.0.1", "::1") else host, port)
    listen_on(host)
    room = lan_addresses()
    remember_local_url(local)
    print(
        "Arena is running. Ctrl-C stops it.\n",
        f"  On this machine   {local}",
        f"  On the network    {'  '.join(site_url(ip, port) for ip in room) or 'none'}",
        f"  Organiser's link  {local}{issue_link_path()}  (works once)\n",
        sep="\n",
        flush=True,
    )
    if everywhere and is_behind_wsl_nat():
        print(WSL_NAT_ADVICE, end="\n\n", flush=True)
    if open_browser:
        # A link of its own, so that the printed one is still good.
        threading.Thread(target=webbrowser.open, args=(local + issue_link_path(),), daemon=True).start()
