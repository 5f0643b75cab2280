"""What a judge fills in. The order of the fields is the order of thought."""

from typing import Annotated, Literal

from pydantic import AliasChoices, Field

from rebuttal.engine.schemas import Choice, Filled, Form, Fraction

Grade = Literal["high", "medium", "low"]
Severity = Literal["blocker", "high", "medium", "low"]
# Some models refuse a schema with a field named "reasoning", and bill for the refusal. So a judge
# is asked for an "explanation", and what we record and print keeps the old name.
Explanation = Annotated[Filled, Field(validation_alias=AliasChoices("explanation", "reasoning"))]


class Quality(Form):
    """How good the debate itself was."""

    disagreement: Grade
    evidence: Grade
    depth: Grade


class Stand(Form):
    """One side's position on a point."""

    side: Choice
    position: str


class Dispute(Form):
    """A point on which the sides still differ."""

    point: str
    positions: list[Stand]


class Ruling(Form):
    """A choice between sides. The criteria come before the winner."""

    criteria: list[str]
    reasoning: Explanation
    agreed: bool = False  # rulings that were recorded before it was asked for have none
    winner: Choice
    quality: Quality
    agreements: list[str]
    disagreements: list[Dispute]
    unresolved: list[str]
    recommendation: Filled
    would_change_if: list[str]
    confidence: Fraction
