"""`wakeful login`."""

from wakeful.cli.options import Data, Token, Url


def login(data: Data = None, url: Url = None, token: Token = None) -> None:
    """Print a new sign-in link. It works once, within a day."""
    from wakeful.cli.client import Client
    from wakeful.settings import Settings

    client = Client.find(Settings.load(data=data, url=url, token=token))
    print(client.call("POST", "/sign-in-links")["url"])
