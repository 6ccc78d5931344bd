import socket
import ssl

import pytest
import trustme


@pytest.fixture
def certified(tmp_path, monkeypatch):
    """Makes a server's TLS context, signed by an authority that `SSL_CERT_FILE` names."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def context(name="127.0.0.1", by=authority, **dates):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        by.issue_cert(name, **dates).configure_cert(tls)
        return tls

    return context


@pytest.fixture
def names(monkeypatch):
    """The whole of DNS: each name's addresses."""
    known = {"127.0.0.1": ["127.0.0.1"]}

    def look_up(host, port, *_, **__):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in known[host]]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known
