"""Tools, and whether an agent may use each. Code enforces this; no prompt is trusted to."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

Permission = Literal["allow", "ask", "deny"]
Permissions = dict[str, Permission]


@dataclass(frozen=True)
class Tool:
    """The model is told the function's name, docstring and parameters."""

    function: Callable[..., Awaitable[str]]
    default: Permission
    answers_with_outside_text: bool = True

    @property
    def name(self) -> str:
        return self.function.__name__


def permission_for(
    tool: Tool, agent: Mapping[str, Permission], routine: Mapping[str, Permission]
) -> Permission:
    """The agent's setting replaces the tool's default, and a routine can only narrow it."""
    choices: list[Permission] = [agent.get(tool.name, tool.default), routine.get(tool.name, "allow")]
    return max(choices, key=get_args(Permission).index)
