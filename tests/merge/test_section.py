"""The journal's section in a file of the owner's. Each test compares the whole file."""

import pytest

TOP = "# Billing\n\nNotes for whoever picks this up.\n\n"
REST = "## History\n\nExports began in March.\n\nThey were slow.\n\nNow they are not.\n"
PLAIN = TOP + REST
SAID = "- [x] Stream <!-- said in this file -->"


def section(*steps, day=20, summary="Base", blocked=()):
    paragraphs = [
        "<!-- session-journal:start -->\n## Next session",
        f"Clocked out on 2026-04-{day} at 8c07d2e: {summary}.",
        "\n".join(steps),
        "\n".join(["**Blocked**\n", *blocked]) if blocked else "",
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n<!-- session-journal:end -->\n"


def file(*steps, **options):
    return TOP + section(*steps, **options) + "\n" + REST


def test_both_sides_created_the_section(merge):
    ours = file("- [ ] Both", "- [ ] Left", summary="Left", blocked=["- No key"])
    theirs = file("- [ ] Both", "- [ ] Right", summary="Right", blocked=["- No disk"])
    assert merge(PLAIN, ours, theirs).text == file(
        "- [ ] Both", "- [ ] Left", "- [ ] Right",
        summary="Right", blocked=["- No key", "- No disk"],
    )  # fmt: skip


@pytest.mark.parametrize(("older_day", "kept"), [(21, "Newer"), (22, "Newer"), (23, "Older")])
def test_the_later_dated_line_wins_and_on_one_day_the_newer_sides(merge, older_day, kept):
    older = file("- [ ] A", day=older_day, summary="Older")
    newer = file("- [ ] A", day=22, summary="Newer")
    assert merge(file("- [ ] A"), older, newer).text == {"Older": older, "Newer": newer}[kept]


# Each case is the base, two sides and the result, which is the same whichever side is the newer.
CASES = {
    "one removed the section, the other added a step": (
        file("- [ ] A"), PLAIN, file("- [ ] A", "- [ ] B"), file("- [ ] B"),
    ),
    "each finished what the other left": (
        file("- [ ] A", "- [ ] B"), file("- [ ] A"), file("- [ ] B"), PLAIN,
    ),
    "one ticks, the other drops": (
        file("- [ ] A", "- [ ] B"), file("- [x] A", "- [ ] B"), file("- [ ] B"), file("- [ ] B"),
    ),
    "one ticks a sub-step, the other removed the section": (
        file("- [ ] A", "  - [ ] a"), file("- [ ] A", "  - [x] a"), PLAIN, PLAIN,
    ),
    "one opens again what the other drops": (
        file("- [x] A"), file("- [ ] A"), PLAIN, file("- [ ] A"),
    ),
    "one ticks, the other starts": (
        file("- [ ] A", "- [ ] B"), file("- [x] A", "- [ ] B"), file("- [~] A", "- [~] B"),
        file("- [x] A", "- [~] B"),
    ),
    "one ticks, the other notes something below": (
        file("- [ ] A"), file("- [x] A"), file("- [ ] A", "  - See the wiki"),
        file("- [x] A", "  - See the wiki"),
    ),
    "both added a step, and one started it": (
        PLAIN, file("- [ ] A"), file("- [~] A"), file("- [~] A"),
    ),
    "both answered one step in prose": (
        PLAIN, file(SAID), file("- [ ] A", SAID), file("- [ ] A", SAID),
    ),
    "an answer to prose is not the new step with its words": (
        file("- [ ] A"), file("- [ ] A", SAID), file("- [ ] Stream", "- [ ] A"),
        file("- [ ] Stream", "- [ ] A", SAID),
    ),
    "one cleared the last blocker, the other added one": (
        file("- [ ] A", blocked=["- X"]), file("- [ ] A"), file("- [ ] A", blocked=["- X", "- Y"]),
        file("- [ ] A", blocked=["- Y"]),
    ),
    "a step and a blocker with the same words": (
        PLAIN, file("- [ ] A"), file(blocked=["- A"]), file("- [ ] A", blocked=["- A"]),
    ),
    "lines that the journal does not understand": (
        file("- [ ] A", "- [ ] B"),
        file("Ask Sam first,\nor else Kim:\n", "- [ ] A", "- [ ] B", "\n```\nmake\n\nrun\n```"),
        file("- [x] A", "- [ ] B", "- [ ] C"),
        file(
            "Ask Sam first,\nor else Kim:\n", "- [x] A", "- [ ] B", "- [ ] C",
            "\n```\nmake\n\nrun\n```",
        ),
    ),
    "two sections in one version": (
        file("- [ ] A"), file("- [ ] A") + "\n" + section("- [ ] A", "- [ ] B", day=19),
        file("- [x] A"), file("- [x] A", "- [ ] B"),
    ),
    "one moved the section to the end": (
        file("- [ ] A"), PLAIN + "\n" + section("- [ ] A"), file("- [ ] A", "- [ ] B"),
        PLAIN + "\n" + section("- [ ] A", "- [ ] B"),
    ),
    "the owner wrote above and below it": (
        PLAIN, file("- [ ] A"), TOP + "More notes.\n\n## Today\n\nWork.\n\n" + REST,
        TOP + "More notes.\n\n" + section("- [ ] A") + "\n## Today\n\nWork.\n\n" + REST,
    ),
    "the owner reworded the heading below it": (
        PLAIN, file("- [ ] A"), PLAIN.replace("History", "Past"),
        file("- [ ] A").replace("History", "Past"),
    ),
    "the owner added to the list above it": (
        "- One\n", "- One\n\n" + section("- [ ] A"), "- One\n- Two\n",
        "- One\n- Two\n\n" + section("- [ ] A"),
    ),
    "the file is the section alone": (
        "", section("- [ ] A"), section("- [ ] A", "- [ ] B"), section("- [ ] A", "- [ ] B"),
    ),
    "marks in a fence are text": (
        f"```\n{section('- [ ] A')}```\n\n{REST}",
        f"```\n{section('- [ ] A')}```\n\n{section('- [ ] B')}\n{REST}",
        f"```\n{section('- [ ] Z')}```\n\n{REST}",
        f"```\n{section('- [ ] Z')}```\n\n{section('- [ ] B')}\n{REST}",
    ),
}  # fmt: skip


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES)
def test_sections_merge_by_item(merge, case, newline):
    base, one, other, expected = (text.replace("\n", newline) for text in CASES[case])
    assert merge(base, one, other) == (expected, ())
    assert merge(base, other, one) == (expected, ())


def test_steps_that_replace_one_finished_step_are_both_kept_and_the_newer_leads(merge):
    merged = merge(
        file("- [ ] Set it to 5"), file("- [ ] Set it to -5"), file("- [ ] Set it to 5%")
    )
    assert merged.text == file("- [ ] Set it to 5%", "- [ ] Set it to -5")


def test_prose_that_git_can_merge_does_not_keep_the_sections_apart(merge):
    def essay(first, last, *steps):
        return f"{first}\nand so on,\nand so forth,\n{last}\n\n{section(*steps)}"

    ours, theirs = (
        essay("Ours", "b", "- [ ] A", "- [ ] L"),
        essay("a", "Theirs", "- [ ] A", "- [ ] R"),
    )
    assert merge(essay("a", "b", "- [ ] A"), ours, theirs).text == essay(
        "Ours", "Theirs", "- [ ] A", "- [ ] L", "- [ ] R"
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (file("- [ ] A", "\nAsk Kim."), file("- [ ] A", "\nAsk Lee.")),
        (file("- [ ] A", "  - Mind the quota", "\nAsk Sam."), file("Ask Sam.")),
        (file("- [ ] B").replace("<!-- session-journal:end -->\n", ""), file("- [ ] C")),
        (PLAIN.replace("slow", "late"), file("- [ ] B").replace("slow", "wrong")),
    ],
)
def test_what_only_a_person_can_settle_is_left_to_git(merge, ours, theirs):
    assert merge(file("- [ ] A", "\nAsk Sam."), ours, theirs) is None
