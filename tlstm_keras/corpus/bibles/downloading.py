"""Fetching one file over HTTP, through the user's proxy and with retries."""

import urllib.parse
import urllib.request
from pathlib import Path

import urllib3

# Field connections are slow. Even so, a machine that is offline gives up within a minute.
_TIMEOUT = urllib3.Timeout(connect=10, read=30)
_RETRY = urllib3.Retry(
    total=8,
    connect=2,
    read=1,
    status=3,
    other=0,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=0.25,
    respect_retry_after_header=False,
    raise_on_status=False,
)
_TRANSFERS = 3
# A whole Bible in a script of three bytes a letter takes about 15 MB.
_MAX_BYTES = 64 << 20


def download(url: str) -> bytes:
    """Downloads the content at an `http:`, `https:` or `file:` address.

    Raises:
        ConnectionError: the server does not answer, so there is no use in asking for other files.
        OSError: this file cannot be had.
    """
    address = urllib.parse.urlsplit(url)
    if address.scheme == "file":
        return Path(urllib.request.url2pathname(address.path)).read_bytes()
    try:
        with _connections(address) as connections:
            return _get(connections, url)
    except urllib3.exceptions.HTTPError as error:
        raise ConnectionError(str(getattr(error, "reason", error))) from None


def _get(connections: urllib3.PoolManager, url: str) -> bytes:
    # urllib3 repeats a request, but not one whose content breaks off while it is streamed.
    for _ in range(_TRANSFERS):
        with connections.request(
            "GET", url, timeout=_TIMEOUT, retries=_RETRY, preload_content=False
        ) as response:
            if response.status != 200:
                raise OSError(f"HTTP status {response.status}")
            try:
                return response.read(_MAX_BYTES)
            except urllib3.exceptions.ProtocolError:
                continue
    raise OSError("the file was cut off")


def _connections(address: urllib.parse.SplitResult) -> urllib3.PoolManager:
    proxy = urllib.request.getproxies().get(address.scheme)
    if not proxy or urllib.request.proxy_bypass(address.netloc):
        return urllib3.PoolManager()
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = urllib3.util.parse_url(proxy).auth
    headers = urllib3.make_headers(proxy_basic_auth=login and urllib.parse.unquote(login))
    return urllib3.ProxyManager(proxy, proxy_headers=headers)
