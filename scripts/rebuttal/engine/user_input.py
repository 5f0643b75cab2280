"""What the user has told the debate, and what it may still ask."""

from collections.abc import Iterable

from rebuttal.model.replies import Question

MOST_QUESTIONS = 5  # from the debaters, in one run


class UserInput:
    """As it stands at this point of the format, which in a replay is not yet the journal's end."""

    def __init__(self, inherited: Iterable[Question] = ()) -> None:
        self.answered = list(inherited)  # guidance is an answer to no question
        self.unasked: list[str] = []  # questions that will get no answer
        self.questions_left = MOST_QUESTIONS

    def add_questions(self, asked: Iterable[Question], unasked: Iterable[str] = ()) -> None:
        """Takes in questions that the run no longer waits for."""
        for question in asked:
            self.questions_left -= 1
            if question.answer is None:
                self.unasked.append(question.question)
            else:
                self.answered.append(question)
        self.unasked += unasked

    def add_guidance(self, text: str, after: str = "") -> None:
        """Takes in words that the user offered, after the turn with that key."""
        self.answered.append(Question(id=0, key=after, question="", answer=text))
