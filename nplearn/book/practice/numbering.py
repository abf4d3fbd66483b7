"""Give each student a sheet. Its problems depend only on the seed and on its number."""

from collections.abc import Iterator, Sequence
from itertools import count
from operator import attrgetter

from ..language import _
from .students import Student


def kept_numbers(students: Sequence[Student], before: Sequence[Student]) -> list[int]:
    """Return each student's number, and then the numbers of those who have left the list.

    `before` has the students of the sheets that exist. A new student gets a new number.
    """
    free = dict(enumerate(before, 1))
    numbers: dict[int, int] = {}
    for same in attrgetter("id", "name"), attrgetter("id"), attrgetter("name"):
        for place, student in enumerate(students):
            own = [number for number, old in free.items() if same(old) == same(student) != ""]
            if own and place not in numbers:
                numbers[place] = own[0]
                del free[own[0]]
    if before and not numbers:
        raise ValueError(
            _(
                "The files that exist are for another class: they have none of these students. "
                "Choose another name with --output."
            )
        )
    new = count(len(before) + 1)
    corrected: dict[int, bool] = {}
    for place, student in enumerate(students):
        if place not in numbers:
            # With no ID, a new name in the place of one that has gone is its correction.
            beside = numbers.get(place - 1, 0) + 1, numbers.get(place + 1, 0) - 1
            gone = [number for number in beside if number in free and not student.id]
            numbers[place] = gone[0] if gone else next(new)
            corrected[place] = free.pop(numbers[place], None) is not None
            if student.name and corrected.get(place - 1, corrected[place]) != corrected[place]:
                raise ValueError(
                    _(
                        'Either "@one" or "@other" may be a corrected name. First run the command '
                        "with only the corrections, and then add the late students.",
                        one=students[place - 1].name,
                        other=student.name,
                    )
                )
    return [*(numbers[place] for place in range(len(students))), *free]


def by_number(
    students: Sequence[Student], numbers: Sequence[int], before: Sequence[Student]
) -> list[Student]:
    """Return the student of each sheet. One who has left the list keeps their sheet."""
    if sorted(numbers) != list(range(1, max(len(numbers), len(students)) + 1)):
        raise ValueError(
            _("--numbers does not fit this list. Use the list that the sheets were made from.")
        )
    owners = dict(enumerate(before, 1)) | dict(zip(numbers, students, strict=False))
    return [owners.get(number, Student()) for number in sorted(numbers)]


def changes(
    listed: Sequence[Student], owners: Sequence[Student], before: Sequence[Student]
) -> Iterator[str]:
    for number, owner in enumerate(owners if before else [], 1):
        if number > len(before):
            yield _("Sheet @number is new. @label", number=number, label=owner.label)
        elif (old := before[number - 1]) != owner:
            yield _(
                'Sheet @number had the name "@old", and now has "@new".',
                number=number,
                old=old.label,
                new=owner.label,
            )
        elif owner not in listed:
            yield _(
                'Sheet @number stays, though "@label" is not in the list.',
                number=number,
                label=owner.label,
            )
