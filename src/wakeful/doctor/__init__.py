"""Tests of the set-up, which a server runs on itself and a command runs where there is none."""
