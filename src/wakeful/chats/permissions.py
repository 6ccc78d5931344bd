"""Whether an agent may use a tool. Code enforces this; no prompt is trusted to."""

from collections.abc import Mapping
from typing import Literal, get_args

Permission = Literal["allow", "ask", "deny"]
Permissions = dict[str, Permission]


def permission_for(
    name: str, default: Permission, agent: Mapping[str, Permission], routine: Mapping[str, Permission]
) -> Permission:
    """The agent's setting replaces the tool's default, and a routine can only narrow it."""
    choices: list[Permission] = [agent.get(name, default), routine.get(name, "allow")]
    return max(choices, key=get_args(Permission).index)
