"""Messages follow the language that is in force when they are made."""

import pytest
from babel.messages import Catalog, pofile

from nplearn.book import language as module
from nplearn.book.language import _, language, ngettext

FIND = r"Find $\dfrac{@top}{N b}$ at @x, to 1%."


def test_a_catalogue_applies_inside_its_block_and_may_reorder_the_places(tmp_path, monkeypatch):
    catalogue = Catalog("ko")
    catalogue.add(FIND, r"@x에서 $\dfrac{@top}{N b}$의 값을 1%까지 구하라.")
    catalogue.add("@count marks", "@count점")
    catalogue.add("Changed", "바뀜", flags=["fuzzy"])
    (tmp_path / "ko").mkdir()
    with (tmp_path / "ko" / "problems.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=20)
    monkeypatch.setattr(module, "LOCALE", tmp_path)

    with language("ko"):
        assert _(FIND, top=3, x=5) == r"5에서 $\dfrac{3}{N b}$의 값을 1%까지 구하라."
        assert ngettext("@count mark", "@count marks", 2) == "2점"
        assert _("Not translated: @text", text="@x") == "Not translated: @x"
        assert _("Changed") == "Changed"
        with language("en"):
            assert ngettext("@count mark", "@count marks", 1) == "1 mark"
    assert _(FIND, top=3, x=5) == r"Find $\dfrac{3}{N b}$ at 5, to 1%."


def test_a_place_with_no_value_is_an_error():
    with pytest.raises(KeyError, match="top"):
        _(FIND, x=5)
