"""Sends a message to the people that the project notifies."""

from collections.abc import Sequence

from wakeful.tools.tool import Definition

TOOLS: Sequence[Definition] = ()
