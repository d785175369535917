import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from feintlab.animation.text import decoded

ROWS = "Move,Damage\nf+1+2,5\n"


@pytest.mark.parametrize(
    ("encoding", "letters"),
    [
        ("utf-8", "éü→★李\u2212\x1b😀ł\xa0½"),
        ("utf-8-sig", "éü→李"),
        ("utf-16", "éü→李"),
        ("cp1252", "éüñ\u2013“"),
    ],
)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(data=st.data())
def test_text_comes_back_as_it_was_saved(encoding, letters, data):
    words = data.draw(st.lists(st.sampled_from(letters), max_size=6))
    text = ROWS + "".join(f"a{letter}b,+1\n" for letter in words)
    assert decoded(text.encode(encoding)) == text


def test_another_encoding_is_refused_with_the_cure():
    with pytest.raises(UnicodeError, match="save it as UTF-8"):
        decoded((ROWS + "波動拳,5\n昇龍拳,7\n").encode("shift_jis"))
