import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine import segmentation
from gengine.lm.chinese.lattice import find_stretches
from gengine.lm.chinese.model import load_model
from gengine.lm.chinese.symbols import symbols_of
from gengine.runtime import files
from gengine.search import beam_search, exhaustive_search
from gengine.segmentation import Segmenter, Tokenizer, segmenter
from gengine.segmentation.decoding import Decoder, decode
from gengine.segmentation.space import SegmentationSpace, lattice_of

# Model-written.
SENTENCES = [
    "我们 明天 去 图书馆 看书 。",
    "这家 餐厅 的 面条 非常 好吃 ， 价格 也 不贵 。",
    "北京大学 的 学生 正在 研究 人工智能 技术 。",
    "请 把 窗户 关上 ， 外面 在 下雨 。",
    "公司 去年 的 收入 增长 了 3.5% 。",
]
PLAIN = [sentence.replace(" ", "") for sentence in SENTENCES]
chinese = st.text("".join(PLAIN) + "南京市长江桥和尚未结婚", max_size=30)
anything = st.lists(chinese | st.text(max_size=4) | st.sampled_from([" ", "\n", "a@b.cn", "\ud800", "\0"]), max_size=6)


def bounds(words):
    return list(accumulate(map(len, words)))


@pytest.mark.pinned
def test_two_standards():
    assert gengine.segment("我们明天去图书馆") == ["我们", "明天", "去", "图书馆"]
    assert gengine.segment("我们明天去图书馆", standard="UD") == ["我们", "明天", "去", "图书", "馆"]
    assert gengine.segment("他2024年3月来到南京市长江大桥")[1:] == ["2024年", "3月", "来到", "南京市", "长江大桥"]


@pytest.mark.parametrize(
    ("text", "user_words", "whole"),
    [
        ("青柚云的总部在上海", ["上海", "青柚云"], ["青柚云", "的", "总部", "在", "上海"]),
        ("他住在上海市", ["上海"], ["上海", "市"]),
        ("今天又加班[流泪]", ["[流泪]"], ["[流泪]"]),
        ("我爱new york和𠮷野家", ["New York", "𠮷野家"], ["new york", "𠮷野家"]),
        ("青柚雲的MAIL很快", ["青柚云", "AI"], ["青柚雲", "MAIL"]),
        ("详情见https://example.org/a_b?id=7，或写信给li.wei@example.org", [],
         ["https://example.org/a_b?id=7", "li.wei@example.org"]),
        ("(见www.example.org/a)。", [], ["www.example.org/a", ")"]),
        ("收入12,480.5元，增长3.5%", [], ["12,480.5", "3.5%"]),
        ("分别是100，200和300", [], ["100", "200", "300"]),
        ("学C++和Wi-Fi，喝café👨‍👩‍👧👍🏽🇨🇳🇫🇷", [], ["C++", "Wi-Fi", "café", "👨‍👩‍👧", "👍🏽", "🇨🇳", "🇫🇷"]),
        (" 型号3 1.5升\u3000好\t用\r\n", [], ["3", "1.5", "好", "用"]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("standard", ["everyday", "ud"])
def test_kept_whole(text, user_words, whole, standard):
    assert set(whole) <= set(gengine.segment(text, user_words=user_words, standard=standard))


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("我们明天去图书馆学习经济学", "我們明天去圖書館學習經濟學"),
        ("他看着里面的干面条说“好”", "他看著裡面的乾麵條說「好」"),
        (
            "iPhone15售价5,999.5元(见http://a.cn/b)",
            "ｉＰｈｏｎｅ１５售价５，９９９．５元（见ｈｔｔｐ：／／ａ．ｃｎ／ｂ）",
        ),
    ],
)
def test_scripts_and_widths_get_the_same_cuts(text, other):
    assert bounds(gengine.segment(text)) == bounds(gengine.segment(other))


@given(anything.map("".join))
def test_no_character_is_lost_or_changed(text):
    words = gengine.segment(text)
    assert "".join(words) == "".join(text.split())
    assert words == [text[start:end] for start, end in Segmenter().offsets(text)]
    assert "".join(segmentation.cut(text)) == text


@given(anything)
def test_a_text_does_not_depend_on_its_neighbours(texts):
    assert gengine.segment(texts) == [gengine.segment(text) for text in texts]


@given(chinese, chinese.filter(bool), chinese)
def test_a_user_word_is_always_honoured(before, word, after):
    text = f"{before}《{word}》{after}"
    assert f"《{word}》" in gengine.segment(text, user_words=[f"《{word}》"])


def test_large_input_gives_the_same_on_threads(monkeypatch):
    text = "\n".join(PLAIN * 40)
    whole = Segmenter().words(text)
    monkeypatch.setattr(segmenter, "_BLOCK", 100)
    assert Segmenter(jobs=2).words(text) == whole == [text[a:b] for a, b in Segmenter(jobs=2).offsets(text)]
    with ThreadPoolExecutor(4) as pool:
        assert [word for words in pool.map(gengine.segment, PLAIN * 40) for word in words] == whole


@given(chinese.map(lambda text: text[:9]))
def test_the_beam_and_the_listing_find_the_oracles_best(text):
    decoder = Decoder(load_model(), certainty=np.inf)
    symbols, _, fixed = symbols_of(text, decoder.model.script.alphabet)
    lattice = lattice_of(symbols, *decode(decoder.model.tables, symbols, fixed, *decoder.settings[:2], -1)[1:])
    space, battery = SegmentationSpace(lattice), decoder.battery(lattice)
    beam, oracle = beam_search(space, battery, width=64), exhaustive_search(space, battery)
    assert beam.scores[beam.best()] == pytest.approx(oracle.scores[oracle.best()])
    by_beam = fixed > 0
    decoder.finish(by_beam, lattice)
    listed = decode(decoder.model.tables, symbols, fixed, *decoder.settings[:2], 9)[0]
    assert listed[lattice.points].tolist() == by_beam[lattice.points].tolist()


def test_endless_doubt_is_cut_into_short_stretches():
    margins = np.resize(np.array([1, -1], dtype=np.int32), 5001)
    margins[:3] = margins[-3:] = 99
    stretches, _ = find_stretches(margins, 9)
    assert (stretches[:, 2] - stretches[:, 1]).max() < 100
    assert stretches[1:, 1].tolist() == stretches[:-1, 2].tolist()


def test_readings_are_ranked_distinct_and_explained():
    readings = Segmenter().readings("南京市长江大桥 很长", 4)
    assert readings[0].words == gengine.segment("南京市长江大桥 很长")
    assert len({tuple(reading.words) for reading in readings}) == 4
    assert [reading.score for reading in readings] == sorted((reading.score for reading in readings), reverse=True)
    assert list(readings[0].scores) == ["characters", "words", "dictionary"]
    assert sum(readings[0].scores.values()) == pytest.approx(readings[0].score)
    assert Segmenter().readings(" ")[0].words == []


def test_a_kenlm_model_is_a_fourth_scorer(write):
    grams = "-9\t<unk>\t0\n0\t<s>\t0\n-1\t</s>\t0\n-1\t南京\t0\n-1\t市长\t0\n-1\t江大桥\t0\n"
    arpa = f"\\data\\\nngram 1=6\nngram 2=1\n\n\\1-grams:\n{grams}\n\\2-grams:\n-0.1\t南京 市长\n\n\\end\\\n"
    own = Segmenter(standard="ud", kenlm=write("words.arpa", arpa), weights={"fluency": 30}, certainty=np.inf)
    assert own.words("南京市长江大桥") == ["南京", "市长", "江大桥"]
    assert own.readings("南京市长江大桥")[0].scores["fluency"] < 0


def test_jiebas_interface():
    own = Tokenizer()
    assert own.lcut("我们 去\r\n图书馆".encode()) == ["我们", " ", "去", "\r\n", "图书馆"]
    assert list(own.tokenize("去 图书馆")) == [("去", 0, 1), (" ", 1, 2), ("图书馆", 2, 5)]
    assert own.lcut_for_search("去图书馆") == ["去", "图书", "书馆", "图书馆"]
    assert own.lcut("我来到北京清华大学", cut_all=True) == ["我", "来到", "北京", "清华", "清华大学", "华大", "大学"]
    own.add_word("天去", 1, "n")
    own.load_userdict(io.BytesIO("\ufeff们明 3 nz\r\n\r\nmachine learning\n".encode()))
    own.del_word("图书馆")
    assert own.lcut("我们明天去图书馆machine learning") == ["我", "们明", "天去", "图书", "馆", "machine learning"]
    assert segmentation.lcut("我们明天去图书馆") == ["我们", "明天", "去", "图书馆"]


def test_added_words_never_reach_segment():
    segmentation.add_word("餐厅的")
    assert "餐厅的" in segmentation.lcut(PLAIN[1])
    assert "餐厅的" not in gengine.segment(PLAIN[1])
    segmentation.del_word("餐厅的")


@pytest.mark.parametrize(
    "call",
    [
        lambda: gengine.segment(None),
        lambda: gengine.segment(["好", 3]),
        lambda: gengine.segment("好".encode()),
        lambda: gengine.segment("好", standard="pku"),
        lambda: gengine.segment("好", user_words=[""]),
        lambda: gengine.segment("好", user_words=[["好"]]),
        lambda: gengine.segment("好", model="no such folder"),
        lambda: Segmenter(weights={"word": 1}),
        lambda: Segmenter().readings("好" * 10_000),
    ],
)
def test_bad_calls_get_our_errors(call):
    with pytest.raises(gengine.GengineError):
        call()


def test_command_keeps_lines_and_reads_dictionaries_as_people_save_them(run, write):
    words = write("words.txt", "\ufeff青柚云 1 nz\r\n\r\n上海 1\r\n")
    outcome = run("segment", "--dict", words, stdin="\ufeff青柚云的总部在上海\r\n\r\n 我们  明天去")
    assert outcome == (0, "青柚云 的 总部 在 上海\n\n我们 明天 去\n", "")
    legacy = write("legacy.txt", "青柚云 1\n".encode("gbk"))
    assert "--encoding" in run("segment", "--dict", legacy, stdin="好").err
    assert run("segment", legacy, "--dict", legacy, "--encoding", "gbk").out == "青柚云 1\n"
    assert run("segment", "--dict", legacy, "--dict-encoding", "gbk", stdin="青柚云好").out == "青柚云 好\n"
    assert run("segment", "--encoding", "rot13", stdin="好").status == 2


def test_command_formats(run):
    row = json.loads(run("segment", "--format", "jsonl", stdin=" 去图书馆\n").out)
    assert (row["words"], row["offsets"]) == (["去", "图书馆"], [[1, 2], [2, 5]])
    rows = run("segment", "--n-best", 3, "--format", "jsonl", stdin="南京市长江大桥\n").out.splitlines()
    assert [json.loads(row)["rank"] for row in rows] == [1, 2, 3]


def test_a_line_of_any_length_streams(run, write, monkeypatch):
    path = write("long.txt", "".join(PLAIN * 20) + "\n好")
    whole = run("segment", path).out
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(files, "_BLOCK_BYTES", 100)
    assert run("segment", path).out == whole


def test_a_piped_line_is_answered_at_once():
    command = [sys.executable, "-m", "gengine", "segment"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        print("我们明天去", file=process.stdin, flush=True)
        assert process.stdout.readline() == "我们 明天 去\n"


def test_training_learns_another_standard(run, write, tmp_path):
    texts = [text.replace("。", "") for text in PLAIN[:4]]
    pairs = [" ".join(text[at : at + 2] for at in range(0, len(text) - 1, 2)) for text in texts]
    gold, raw, out = write("pairs.txt", "\n".join(pairs * 30)), write("raw.txt", "\n".join(PLAIN)), tmp_path / "model"
    assert run("train", "segmenter", gold, "--raw", raw, "--out", out).status == 0
    assert gengine.segment(pairs[1].replace(" ", ""), model=out) == pairs[1].split()
    figures = [run("evaluate", "segmenter", gold, *more).out for more in (("--model", out), ())]
    assert ["F1\t100.00" in text for text in figures] == [True, False]
    assert run("train", "segmenter", raw, "--out", tmp_path / "none").status == 2


def test_evaluation_reads_conllu_and_counts_by_hand(run, write):
    rows = [f"{n}\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n" for n, form in enumerate(["我们", "明天去", "图书馆"], 1)]
    out = run("evaluate", "segmenter", write("gold.conllu", "# text\n" + "".join(rows))).out
    assert out.startswith("precision\t50.00\nrecall\t66.67\nF1\t57.14\n")


@pytest.mark.parametrize(
    "entry", ["青柚云 NR", "青柚云\tBrand", "青柚云 3 nr1", "青柚云 3 my_tag", "青柚云,3,n", "青柚云,,"]
)
def test_dictionary_rows_with_any_tag_or_separator(write, entry):
    assert gengine.Segmenter(dictionaries=[write("words.txt", entry)]).words("青柚云的总部")[0] == "青柚云"


@pytest.mark.parametrize(
    "whole", ["example.org/a/b?c=1", "o'neil@example.org", "https://example.org/?a[]=1&b=x|y", "2024-01-05", "2024/1/5"]
)
def test_addresses_and_dates_stay_whole(whole):
    assert gengine.segment(f"请看{whole}，再看{whole}。").count(whole) == 2


def test_suggest_freq_joins_and_parts():
    own = gengine.segmentation.Tokenizer()
    own.suggest_freq(("图书", "馆"), True)
    own.suggest_freq("们明", True)
    assert "图书馆" not in (words := own.lcut("我们明天去图书馆")) and "们明" in words


def test_a_pause_is_never_part_of_a_word():
    assert gengine.segment("三、他说……好。C#") == ["三", "、", "他", "说", "……", "好", "。", "C#"]
