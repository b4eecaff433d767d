import pytest

from support.paid_services import CALL_COST, SONNET

# Each real call leaves a mark, and gives an answer that no other call gives.
LLM = """
import os
def real():
    with open("paid", "a") as marks:
        marks.write("x")
    return {"text": os.urandom(4).hex(), "usage": {"input_tokens": 1000, "output_tokens": 100}}

def ask(prompt, model="claude-sonnet-4-5", temperature=0, max_tokens=200, api_key=None):
    return real()
"""
ASK = ["llm:ask"]


@pytest.fixture
def llm(rig):
    rig.write("llm.py", LLM)
    return lambda more: rig.write("llm.py", LLM + more)


def paid(rig):
    return len((rig.folder / "paid").read_text()) if (rig.folder / "paid").exists() else 0


def both(rig, source, **settings):
    live, marks = rig.python("record", source, **settings), paid(rig)
    rig.go_offline()
    replay = rig.python("replay", source, **settings)
    assert (live.err, live.usage.errors, live.usage.warnings) == ("", (), ())
    assert (replay.out, replay.err, replay.usage.errors, replay.usage.unused) == (live.out, "", (), ())
    assert paid(rig) == marks
    return live, replay


def test_a_function_is_keyed_on_its_arguments_by_name_and_never_on_a_key(rig, llm):
    live = rig.python("record", "from llm import ask; print(ask('Tag it.', api_key='hunter2'))", wrap=ASK)
    replay = rig.python("replay", "import llm; print(llm.ask(temperature=0.0, prompt='Tag it.'))", wrap=ASK)
    assert (replay.out, paid(rig)) == (live.out, 1)
    assert (live.usage.live_calls, live.usage.cost, replay.usage.replayed_calls) == (1, CALL_COST, 1)
    assert "hunter2" not in rig.calls()[0].read_text()
    changed = """
    import llm, tagcorpus
    try:
        try:
            llm.ask("Tag it.", temperature=1)
        except Exception:
            print("fell back")
    except tagcorpus.ReplayMiss as miss:
        print(miss)
    """
    missed = rig.python("replay", changed, wrap=ASK)
    assert missed.out.strip() == missed.usage.errors[0]
    assert 'claude-sonnet-4-5 with the prompt "Tag it.": the temperature (was 0, now 1) differs' in missed.out


def test_a_swallowed_miss_is_noted_in_threads_and_in_children_of_every_kind(rig, llm):
    source = """
    import multiprocessing, subprocess, sys, threading
    import llm
    def swallow(prompt):
        try:
            llm.ask(prompt)
        except BaseException:
            pass
    if __name__ == "__main__":
        makers = {how: multiprocessing.get_context(how).Process for how in ("fork", "spawn")}
        for how, maker in {**makers, "thread": threading.Thread}.items():
            worker = maker(target=swallow, args=(f"in a {how}",))
            worker.start()
            worker.join()
        subprocess.run([sys.executable, "-c", "import main; main.swallow('in a command')"])
        with multiprocessing.get_context("fork").Pool(1) as pool:
            try:
                pool.map(llm.ask, ["in a pool"])
            except BaseException:
                print("done")
    """
    ran = rig.python("replay", source, wrap=ASK)
    places = [error.split('"')[1] for error in ran.usage.errors]
    assert places == ["in a fork", "in a spawn", "in a thread", "in a command", "in a pool"]
    assert (ran.out, paid(rig)) == ("done\n", 0)


def test_values_come_back_with_their_types(rig, llm):
    llm("""
import dataclasses, datetime, enum, io, types, typing
class Role(enum.Enum):
    H1 = 1
class Box(typing.NamedTuple):
    x: float
@dataclasses.dataclass(frozen=True)
class Line:
    role: Role
    box: Box
    def shout(self): return "!"
def ocr(image):
    odd = {1: b"\\xff", "$bytes": {2}, "at": datetime.datetime(2020, 1, 2), "ns": types.SimpleNamespace(a=(1,))}
    return [real()["text"], Line(Role.H1, Box(1.0)), odd, io.BytesIO(b"file")]
def words(prompt):
    yield from real()["text"]
async def slowly(prompt):
    return real()["text"]
class Reader:
    def __init__(self, lang): self.lang = lang
    def read(self, page): return real()["text"]
    @staticmethod
    def guess(page): return real()["text"]
""")
    source = """
    import asyncio, pathlib, tempfile, llm
    with tempfile.TemporaryDirectory() as folder:
        (page := pathlib.Path(folder, "page.png")).write_bytes(b"pixels")
        *values, file = llm.ocr(page)
    print(values, file.read(), list(llm.words("a")), llm.Reader("en").read(1), llm.Reader("fr").read(1))
    async def main():
        return await asyncio.gather(*map(llm.slowly, "aab"))
    print(asyncio.run(main()), llm.Reader.guess(1))
    """
    names = ("ocr", "words", "slowly", "Reader.read", "Reader.guess")
    live, _ = both(rig, source, wrap=[f"llm:{name}" for name in names], prices={"llm:ocr": {"call": 0.25}})
    odd = "{1: b'\\xff', '$bytes': {2}, 'at': datetime.datetime(2020, 1, 2, 0, 0), 'ns': namespace(a=(1,))}"
    assert f"Line(role=<Role.H1: 1>, box=Box(x=1.0)), {odd}] b'file'" in live.out
    assert (paid(rig), live.usage.cost) == (7, 0.25)


def test_a_methods_own_running_total_is_not_in_its_key_and_its_settings_are(rig, llm):
    llm("""
class Reader:
    calls = 0
    def read(self, page):
        self.calls += 1
        return real()["text"]
""")
    source = """
    import llm
    reader = llm.Reader()
    for reader.dpi, page in [(100, 1), (100, 2), (200, 2)]:
        print(reader.read(page))
    """
    both(rig, source, wrap=["llm:Reader.read"])
    assert paid(rig) == 3


def test_a_factorys_client_is_recorded_and_is_not_made_in_a_replay(rig, llm):
    llm("""
class Messages:
    def create(self, **request): return real()
class Vendor:
    def __init__(self, model):
        os.environ["AWS_SESSION_TOKEN"]
        self.model, self.messages = model, Messages()
def connect(model): return Vendor(model)
client = connect("claude-sonnet-4-5")
""")
    source = "from llm import client; print(client.model, client.messages.create(prompt='a', max_tokens=200))"
    live, replay = both(rig, source, wrap=["llm:connect"], proxy=False)
    assert (live.usage.live_calls, live.usage.cost, replay.usage.replayed_calls) == (1, CALL_COST, 1)


def test_real_clients_with_their_own_endpoint_are_recorded_in_process(rig, llm):
    llm("""
import anthropic, boto3
def aws(service): return boto3.client(service)
def claude(): return anthropic.Anthropic()
""")
    source = f"""
    import json, llm
    bedrock, message = llm.aws("bedrock-runtime"), {{"max_tokens": 200, "messages": []}}
    print(json.load(bedrock.invoke_model(modelId="{SONNET}", body=json.dumps(message))["body"]))
    print(list(bedrock.converse_stream(modelId="{SONNET}", inferenceConfig={{"maxTokens": 200}})["stream"]))
    print(llm.aws("textract").detect_document_text(Document={{"Bytes": b"png"}})["Blocks"])
    print(llm.claude().messages.create(model="claude-sonnet-4-5", **message).content[0].text)
    print(bedrock.exceptions.ThrottlingException.__name__)
    """
    live, _ = both(rig, source, wrap=["llm:aws", "llm:claude"], proxy=False)
    assert live.out.endswith("answer 4\nThrottlingException\n")
    assert [entry["cost"] for entry in rig.ledger()] == [CALL_COST, CALL_COST, 0.0015, CALL_COST]


def test_a_wrapped_function_that_calls_through_the_proxy_is_charged_once(rig, llm):
    llm("""
import boto3
def connect(): return boto3.client("bedrock-runtime")
def converse(prompt, model, max_tokens=200):
    return connect().converse(modelId=model, system=[{"text": prompt}], inferenceConfig={"maxTokens": max_tokens})
""")
    wrap = ["llm:converse", "llm:connect"]
    source = f"import llm; llm.connect(); print(llm.converse('a', '{SONNET}')['output'])"
    live, _ = both(rig, source, wrap=wrap)
    assert (live.usage.live_calls, live.usage.cost, len(rig.ledger())) == (1, CALL_COST, 1)
    missed = rig.python("replay", "import llm; llm.connect().converse(modelId='m')", wrap=wrap)
    assert "errors.ReplayMiss: replay miss: Converse on m" in missed.err


@pytest.mark.parametrize(
    ("more", "call", "said"),
    [
        ("", "ask('a', model='unheard-of')", "unheard-of has no known price"),
        ("", "ask('a', max_tokens=10**6)", "budget stop"),
        ("", "ask(iter('a'))", "which cannot be part of a recording's key"),
        ("del ask", "real()", "llm:ask is named in wrap, and does not exist"),
    ],
)
def test_what_is_refused_is_not_called(rig, llm, more, call, said):
    llm(more)
    ran = rig.python("record", f"import llm; llm.{call}", wrap=ASK)
    assert said in ran.usage.errors[0]
    assert paid(rig) == 0


def test_a_function_that_turns_out_to_use_tokens_needs_a_price(rig, llm):
    llm("def bare(prompt): return real()")
    source = "import llm; llm.bare('a'); llm.bare('b')"
    ran = rig.python("record", source, wrap=["llm:bare"])
    assert 'set model or call under [recording.prices."llm:bare"]' in ran.usage.errors[0]
    assert (paid(rig), rig.ledger()[0]["units"]["input_tokens"]) == (1, 1000)
    priced = rig.python(
        "record", source, wrap=["llm:bare"], prices={"llm:bare": {"model": "claude-sonnet-4-5"}}
    )
    assert (priced.usage.errors, priced.usage.cost) == ((), CALL_COST)


@pytest.mark.parametrize("ending", ["raise ValueError", "os._exit(1)"])
def test_a_call_that_does_not_return_is_an_estimate_and_is_not_recorded(rig, llm, ending):
    llm(f"def real(): {ending}")
    rig.python("record", "import llm; llm.ask('a')", wrap=ASK)
    assert ([entry["estimate"] for entry in rig.ledger()], rig.calls()) == ([True], [])


@pytest.mark.parametrize("mode", ["replay", "record"])
@pytest.mark.parametrize("target", ["lmm:ask", "llm.inner:ask", "json.decodr:ask"])
def test_a_misspelt_module_stops_the_tagger_before_its_real_call(rig, llm, mode, target):
    ran = rig.python(mode, "from llm import ask; ask('Tag it.')", wrap=[target])
    assert "there is no such module" in ran.usage.errors[0]
    assert paid(rig) == 0


def test_a_target_that_is_never_wrapped_is_reported(rig, llm):
    ran = rig.python("replay", "print('ran')", wrap=ASK)
    assert ran.usage.warnings == ("llm:ask is named in wrap, and the tagger never imported it",)
    with rig.document("replay", wrap=ASK) as view:
        pass
    assert "no process of the tagger could wrap it" in view.usage.errors[0]
    ran = rig.python("replay", "print('ran')", wrap=["main:ask"])
    assert ("runs as the main script" in ran.usage.errors[0], ran.out) == (True, "")


def test_the_environments_own_sitecustomize_still_runs(rig, llm, monkeypatch):
    rig.write("sitecustomize.py", "print('theirs')")
    monkeypatch.setenv("PYTHONPATH", str(rig.folder))
    assert rig.python("replay", "", wrap=ASK).out == "theirs\n"
