import pytest

from feintlab.viewer.overlay.fonts import system_font_for
from feintlab.viewer.overlay.stamps import Lettering, mask


@pytest.mark.parametrize("pair", ["春麗", "リュ", "한국"])
def test_letters_that_dejavu_lacks_are_not_all_one_box(pair):
    first, second = (mask(Lettering(letter, "bold", 24)) for letter in pair)
    assert first.tobytes() != second.tobytes()
    assert first.height == mask(Lettering("A", "bold", 24)).height


def test_other_text_needs_no_system_font():
    assert system_font_for("Żoë → Юрий…") is None
