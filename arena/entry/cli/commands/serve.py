"""Start the site and the workers, and look for players."""

import socket
import threading
import webbrowser
from ipaddress import ip_address

from arena import USUAL_PORT
from arena.base.adapters import WSL_NAT_ADVICE, is_behind_wsl_nat
from arena.base.web.addresses import lan_addresses, listen_on, remember_local_url, site_url
from arena.core.accounts.tokens import issue_link_path
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.serving import serve
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add("--host", "HOST", "the address to listen on; by default, all of this machine's", default="")
    parser.add_port(USUAL_PORT)
    parser.add_flag("--no-browser", "do not open the site in a browser")
    parser.add_workers()


def run(args: Arguments) -> None:
    host = _listening_address(args.host)
    serve(host, args.port, args.workers, lambda port: _welcome(host, port, not args.no_browser))


def _listening_address(typed: str) -> str:
    host = typed.strip().strip("[]")
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM) if host else []
    except (OSError, UnicodeError):
        raise Refusal(f"--host {typed!r} is neither an IP address nor a name that resolves.") from None
    return min((str(entry[4][0]) for entry in found), key=lambda ip: ":" in ip, default="")


def _welcome(host: str, port: int, open_browser: bool) -> None:
    everywhere = not host or ip_address(host).is_unspecified
    local = site_url("localhost" if everywhere or host in ("127.0.0.1", "::1") else host, port)
    listen_on(host)
    remember_local_url(local)
    print("Arena is running. Ctrl-C stops it.\n")
    print(f"  On this machine   {local}")
    print(f"  On the network    {'  '.join(site_url(ip, port) for ip in lan_addresses()) or 'none'}")
    print(f"  Organiser's link  {local}{issue_link_path()}  (works once)\n", flush=True)
    if everywhere and is_behind_wsl_nat():
        print(WSL_NAT_ADVICE, end="\n\n", flush=True)
    if open_browser:
        # A link of its own, so that the printed one is still good.
        threading.Thread(target=webbrowser.open, args=(local + issue_link_path(),), daemon=True).start()
