import io

import pikepdf
import playa
import pytest

from support.environment import ROOT
from tagcorpus.corpus_tools.mutation import REWRITES
from tagcorpus.engine.model.dump import node_json
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.rendering import page_digests

FILES = {
    name: (ROOT / "examples" / "documents" / f"{name}.pdf").read_bytes() for name in ("newsletter", "form")
}


def rewritten(*kinds, data=FILES["newsletter"]):
    for kind in kinds:
        data = REWRITES[kind].apply(data)
    return data


def elements(data):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        yield from (
            each
            for each in pdf.objects
            if isinstance(each, pikepdf.Dictionary) and "/S" in each and "/P" in each
        )


def kids(data):
    for element in elements(data):
        held = element.get("/K", pikepdf.Array())
        yield from held if isinstance(held, pikepdf.Array) else [held]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("kind", REWRITES)
def test_the_document_reads_and_looks_the_same(kind, name):
    before, after = FILES[name], rewritten(kind, data=FILES[name])
    source, result = read_document(before), read_document(after)
    assert node_json(result.view().root) == node_json(source.view().root)
    assert list(result.parent_tree_problems) == list(source.parent_tree_problems)
    assert page_digests(after) == page_digests(before)


def test_kids_are_spelled_both_ways():
    assert all(isinstance(each.K, pikepdf.Array) for each in elements(rewritten("kids_in_arrays")))
    bare = rewritten("kids_in_arrays", "kids_bare")
    assert all(len(each.K) != 1 for each in elements(bare) if isinstance(each.K, pikepdf.Array))


def test_mcids_are_spelled_both_ways():
    assert not any(isinstance(kid, int) for kid in kids(rewritten("mcids_as_references")))
    assert any(isinstance(kid, int) for kid in kids(rewritten("mcids_as_references", "mcids_as_numbers")))


def test_pages_are_inherited():
    def named(data):
        return sum("/Pg" in each for each in elements(data))

    assert named(rewritten("pages_inherited")) < named(FILES["newsletter"])


def test_an_independent_reader_finds_the_mcids_counted_backward():
    def mcids(data):
        with playa.parse(data) as pdf:
            return list(dict.fromkeys(each.mcid for each in pdf.pages[0] if each.mcid is not None))

    before = mcids(FILES["newsletter"])
    assert mcids(rewritten("mcids_renumbered")) == [max(before) - mcid for mcid in before]


def test_the_file_is_saved_as_each_name_says():
    def opened(*kinds):
        return pikepdf.open(io.BytesIO(rewritten(*kinds)))

    assert opened("linearised").is_linearized
    assert opened("encrypted").is_encrypted
    assert b"/ObjStm" in rewritten("object_streams")
    cut, joined = opened("streams_cut"), opened("streams_cut", "streams_joined")
    assert len(cut.pages[0].Contents) == 3
    assert isinstance(joined.pages[0].Contents, pikepdf.Stream)
