import io
import uuid
from contextlib import suppress

import pikepdf
import pytest
from boto3.s3.transfer import TransferConfig
from botocore.exceptions import ClientError


def pdf_of(pages):
    pdf, data = pikepdf.new(), io.BytesIO()
    for _ in range(pages):
        pdf.add_blank_page()
    pdf.save(data, deterministic_id=True)
    return data.getvalue()


def analyse(view, data, name=None, **paging):
    """As taggers do it: a new object name and a new token every time."""
    textract, s3 = view.aws("textract"), view.aws("s3")
    key = name or f"in/{uuid.uuid4()} é.pdf"
    if data:
        s3.upload_fileobj(io.BytesIO(data), "scans", key)
    job = textract.start_document_analysis(
        DocumentLocation={"S3Object": {"Bucket": "scans", "Name": key}},
        FeatureTypes=["TABLES", "LAYOUT"],
        ClientRequestToken=uuid.uuid4().hex,
    )["JobId"]
    pages, token = [], {}
    while True:
        reply = textract.get_document_analysis(JobId=job, **token, **paging)
        if reply["JobStatus"] == "FAILED":
            return "FAILED"
        if reply["JobStatus"] == "SUCCEEDED":
            pages.append([block["Text"][-1] for block in reply["Blocks"]])
            if "NextToken" not in reply:
                s3.delete_object(Bucket="scans", Key=key)
                return pages
            token = {"NextToken": reply["NextToken"]}


def test_a_job_is_keyed_on_content_charged_once_and_paged_as_the_tagger_asks(rig):
    with rig.document("record") as live:
        assert analyse(live, pdf_of(2)) == [["0", "1", "2"], ["3", "4"]]
    assert rig.services.operations() == [
        "PUT",
        "StartDocumentAnalysis",
        *["GetDocumentAnalysis"] * 3,
        "DELETE",
    ]
    assert (live.usage.live_calls, live.usage.cost, live.usage.errors) == (1, 0.03, ())
    assert [(entry["model"], entry["units"]) for entry in rig.ledger()] == [
        ("textract:layout+tables", {"pages": 2})
    ]
    rig.go_offline()
    with rig.document("replay") as replay:
        assert analyse(replay, pdf_of(2), MaxResults=2) == [["0", "1"], ["2"], ["3", "4"]]
        with pytest.raises(ClientError, match="a file's content differs"):
            analyse(replay, pdf_of(3))
    assert replay.usage.replayed_calls == 1


def test_new_content_under_the_same_name_is_a_miss(rig):
    for mode, content in (("record", b"one"), ("replay", b"two")):
        with rig.document(mode) as view, suppress(ClientError):
            view.aws("s3").put_object(Bucket="scans", Key="page", Body=content)
            view.aws("textract").detect_document_text(
                Document={"S3Object": {"Bucket": "scans", "Name": "page"}}
            )
    assert "only an image differs" in view.usage.errors[0]


def test_a_job_reserves_for_every_page(rig):
    with rig.document("record", budget=0.1) as view, pytest.raises(ClientError, match=r"could cost \$0\.105"):
        analyse(view, pdf_of(7))
    assert "StartDocumentAnalysis" not in rig.services.operations()


def test_an_object_that_is_already_in_the_bucket_is_counted_there_and_keyed_on_its_name(rig):
    rig.services.objects["/scans/old.pdf"] = pdf_of(7)
    with rig.document("record", budget=0.1) as view, pytest.raises(ClientError, match="budget stop"):
        analyse(view, None, "old.pdf")
    for mode in ("record", "replay"):
        with rig.document(mode) as view:
            assert len(analyse(view, None, "old.pdf")) == 2
    assert view.usage.replayed_calls == 1


def test_a_failed_job_is_not_recorded(rig):
    rig.services.job_status = "FAILED"
    with rig.document("record") as view:
        assert analyse(view, pdf_of(1)) == "FAILED"
    assert (rig.calls(), rig.ledger()) == ([], [])


def test_a_job_that_the_service_rejects_gives_its_error(rig):
    with rig.document("record") as view, pytest.raises(ClientError, match="InvalidS3ObjectException"):
        analyse(view, None)
    assert rig.ledger() == []


def test_synchronous_calls_are_priced_by_feature_in_any_order(rig):
    with rig.document("record") as view:
        textract, page = view.aws("textract"), {"Bytes": b"\x89PNG"}
        textract.detect_document_text(Document=page)
        for features in (["FORMS", "TABLES"], ["TABLES", "FORMS"], ["LAYOUT"]):
            textract.analyze_document(Document=page, FeatureTypes=features)
        with pytest.raises(ClientError, match="expense feature has no known price"):
            textract.analyze_expense(Document=page)
    assert sorted(entry["cost"] for entry in rig.ledger()) == [0.0015, 0.004, 0.065]


def test_an_upload_in_parts_can_be_read_back_and_other_objects_cannot(rig):
    data, back = bytes(range(256)) * 24_000, io.BytesIO()
    parts = TransferConfig(multipart_threshold=2**20, multipart_chunksize=5 * 2**20)
    with rig.document("replay") as view:
        s3 = view.aws("s3")
        s3.upload_fileobj(io.BytesIO(data), "scans", "big", Config=parts)
        s3.download_fileobj("scans", "big", back, Config=parts)
        with pytest.raises(ClientError, match="holds only objects that the tagger uploads"):
            s3.get_object(Bucket="scans", Key="weights")
    assert back.getvalue() == data
    assert rig.services.seen == []


@pytest.mark.parametrize("part_bytes", [1, 2**23])
def test_a_staged_object_reaches_s3_under_the_taggers_kms_key(rig, part_bytes):
    protection = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": "alias/scans"}
    with rig.document("record") as view:
        config = TransferConfig(multipart_threshold=part_bytes)
        view.aws("s3").upload_fileobj(io.BytesIO(pdf_of(2)), "scans", "a.pdf", protection, Config=config)
        analyse(view, None, "a.pdf")
    upload = {name.lower(): value for name, value in rig.services.seen[0].headers.items()}
    assert upload["x-amz-server-side-encryption"] == "aws:kms"
    assert upload["x-amz-server-side-encryption-aws-kms-key-id"] == "alias/scans"
