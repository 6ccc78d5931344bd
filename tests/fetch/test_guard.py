import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from wakeful.errors import Invalid
from wakeful.fetch.guard import is_allowed, is_public, refuse_private


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "0.0.0.0",
            "224.0.0.1",
        ),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff02::1", "::127.0.0.1"),
    ],
)
def test_addresses_inside_a_network_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1"])
def test_addresses_on_the_internet_are_public(address):
    assert is_public(address)


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_is_judged_the_same_inside_an_ipv6_one(address):
    high, low = divmod(int(address), 0x10000)
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{high:x}:{low:x}::1"):
        assert is_public(wrapped) == is_public(str(address))


@pytest.mark.parametrize(
    ("url", "entry", "allowed"),
    [
        ("http://wiki.lan:8080/", "wiki.lan", True),
        ("http://wiki.lan:8080/", "wiki.lan:8080", True),
        ("http://wiki.lan:8081/", "wiki.lan:8080", False),
        ("https://wiki.lan/", "wiki.lan:443", True),
        ("http://other.wiki.lan/", "wiki.lan", False),
        ("http://[::1]:80/", "[::1]:80", True),
        ("http://[::1]:80/", "::1", True),
    ],
)
def test_an_entry_allows_its_host_and_no_other_port_than_it_names(url, entry, allowed):
    assert is_allowed(URL(url), {entry}) == allowed


@pytest.mark.parametrize(
    ("host", "entry"),
    [
        ("10.0.0.1:81", "10.0.0.1:81"),
        ("0x7f.1", "127.0.0.1"),
        ("2130706433", "127.0.0.1"),
        ("me@[0:0::1]", "[::1]"),
        ("[::ffff:127.0.0.1]", "[::ffff:7f00:1]"),
        ("LOCALHOST", "localhost"),
        ("app.localhost.", "app.localhost."),
    ],
)
def test_a_plainly_private_address_is_refused_until_the_entry_it_names_is_added(host, entry):
    with pytest.raises(Invalid) as refusal:
        refuse_private(f"http://{host}/", ())
    assert f"add {entry} to WAKEFUL_ALLOW_PRIVATE" in str(refusal.value)
    refuse_private(f"http://{host}/", {entry})


@pytest.mark.parametrize("host", ["93.184.216.34", "wiki.lan", "localhost.example", "notlocalhost"])
def test_any_other_address_is_left_for_the_socket_to_judge(host):
    assert refuse_private(f"http://{host}/", ()) is None
