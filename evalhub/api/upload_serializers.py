"""What goes in and out when sets or outputs are uploaded."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evalhub.api.messages import MessageField
from evalhub.api.serializers import ImportedRunSerializer, NamesField, NotesField, optional_text
from evalhub.importing.upload_files import UploadedFile
from evalhub.importing.uploads import Upload, read_options


class ReadingSerializer(serializers.Serializer):
    """A field for an option of the reader has that option's name."""

    encoding = optional_text("By default UTF-8.")
    pred_format = optional_text("Needed only where the content leaves a doubt.")
    columns = optional_text("Roles for the columns of a table, as in `ref=German,pred=Ours`.")
    remove_bpe = serializers.BooleanField(
        default=False,
        help_text="Join the subwords of references in text files too. Those of outputs and fairseq logs are anyway.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Read and check the files, but store nothing.")


class FilesField(serializers.ListField):
    """A form in which no file was chosen sends an empty text in its place."""

    def to_internal_value(self, data: Any) -> list[Any]:
        return super().to_internal_value([each for each in data if each != ""])


def _files(help_text: str) -> FilesField:
    return FilesField(child=serializers.FileField(allow_empty_file=True), required=False, help_text=help_text)


class UploadSerializer(ReadingSerializer):
    file = _files("A zip, the loose files of a folder, a fairseq log, CSV, JSONL or TMX, or a file of ratings.")
    gold = _files("In place of `file`: reference or gold files.")
    pred = _files("With `gold`: one file per system, named by its stem.")
    source = _files("With `gold`: source files, or the media that they name, loose or zipped.")  # type: ignore[assignment]
    tag = _files("With `gold`: tag files.")
    documents = _files("With `file` or `gold`: a document's name per line, or WMT's `.docs` file.")
    scores = _files("With `file` or `gold`: scores from elsewhere, in a table, a `.score` file or comet-score's JSON.")
    dense = _files("With `gold`: dense relevance annotations for VisDial dialogs.")
    lower_is_better = NamesField(default=list, help_text="The scores from elsewhere of which less is better.")
    score_name = optional_text("For `scores` that hold one score: its name.")
    score_system = optional_text("For `scores` of one system: whose they are.")
    name = optional_text("The set's name. By default its folder's.")
    slug = optional_text("The same as `name`.")
    set = optional_text("The same as `name`.")
    reference = optional_text("For a file of ratings: the system that is to be the set's reference.")
    kind = optional_text("Needed only for a new task, where the files leave a doubt.")
    num_refs = serializers.IntegerField(
        default=0, min_value=0, help_text="How many references each line of the gold holds, if tabs part several."
    )
    only_references = NamesField(default=list, help_text="Leave out the set's other references.")
    metrics = NamesField(default=list)
    lang = optional_text("The language of the outputs.")
    source_lang = optional_text("The language of the sources. With `lang`, it picks the direction in a TMX.")
    tokenize = optional_text("One of sacreBLEU's tokenisers.")
    normalize = optional_text("For WER and CER: `none`, `basic`, `english` or `multilingual`.")
    gold_format = optional_text("Needed only where the content leaves a doubt.")
    hide_references = serializers.BooleanField(default=False, help_text="From all but managers. False opens nothing.")
    hidden_references = serializers.BooleanField(default=False, help_text="The same as `hide_references`.")
    replace_references = serializers.BooleanField(
        default=False, help_text="Take references or gold that differ from the stored ones, which can be restored."
    )

    def upload(self, files: Sequence[UploadedFile], kind: str = "") -> Upload:
        """`kind` applies where the request names none."""
        data = self.validated_data
        name, hide = data["set"] or data["slug"] or data["name"], data["hide_references"] or data["hidden_references"]
        options = read_options({**data, "kind": data["kind"] or kind})
        of_scores = {key: data[key] for key in ("score_name", "score_system")}
        return Upload(files, options, name, hide, data["replace_references"], **of_scores)


class NewImportSerializer(UploadSerializer):
    task = optional_text("The new task's name. A correction tree makes `NAME-wsc`, `NAME-sec` and so on.")
    public = serializers.BooleanField(default=False)


class AdditionSerializer(serializers.Serializer):
    gold = _files("Reference or gold files, in the order of the set's examples.")
    source = _files("Sources for a set that has none, or media, loose or zipped.")  # type: ignore[assignment]
    documents = _files("A document's name per line, or WMT's `.docs` file.")
    encoding = optional_text("By default UTF-8.")
    gold_format = optional_text("Needed only where the content leaves a doubt.")
    columns = optional_text("Roles for the columns of a table, as in `ref=German`.")
    replace_references = serializers.BooleanField(
        default=False, help_text="Take references or gold that differ from the stored ones, which can be restored."
    )


class AboutRunSerializer(serializers.Serializer):
    notes = NotesField(default=dict, allow_null=True, help_text='Texts and numbers, as in `{"step": 400}`.')
    owner = optional_text("For a manager who adds a version to a submitter's system: that submitter's user name.")


class NewRunSerializer(ReadingSerializer, AboutRunSerializer):
    file = serializers.FileField(allow_empty_file=True)
    system = optional_text("By default the file's name.")
    lower_is_better = NamesField(default=list, help_text="The scores in the file of which less is better.")


@extend_schema_field({"type": "array", "items": {}})
class OutputsField(serializers.Field):
    """The items stay as they came, for the set's kind to check."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if not isinstance(data, list):
            raise serializers.ValidationError("Give a list, with an output or null for each example.")
        return data


class ListedRunSerializer(AboutRunSerializer):
    system = serializers.CharField()
    outputs = OutputsField(help_text="A text or null for each example, in the order of the set. Other kinds differ.")
    dry_run = serializers.BooleanField(default=False, help_text="Check the outputs, but store nothing.")


class ReadOutputsSerializer(serializers.Serializer):
    system = serializers.CharField()
    outputs = serializers.IntegerField(help_text="How many examples it has an output for.")
    formats = serializers.DictField(child=serializers.CharField(), help_text="What each file was read as.")


class CheckedRunSerializer(serializers.Serializer):
    read = ReadOutputsSerializer(many=True)
    warnings = serializers.ListField(child=MessageField())


class SubmittedRunSerializer(ImportedRunSerializer, CheckedRunSerializer):
    name = serializers.CharField(help_text="`SYSTEM@VERSION`, which goes on meaning this version.")


class StreamSerializer(serializers.Serializer):
    role = serializers.CharField(help_text="Such as `source`, `reference` or `output`.")
    name = serializers.CharField()
    texts = serializers.ListField(child=serializers.CharField(allow_null=True), help_text="Long ones are shortened.")


class ReadSetSerializer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.CharField()
    formats = serializers.DictField(child=serializers.CharField(), help_text="What each file was read as.")
    examples = serializers.IntegerField()
    sources = NamesField()
    references = NamesField()
    systems = serializers.DictField(child=serializers.IntegerField(), help_text="How many outputs each has.")
    documents = serializers.IntegerField()
    tags = serializers.IntegerField()
    lang = serializers.CharField()
    tokenizer = serializers.CharField(help_text="Empty for a set whose metrics use none.")
    normalizer = serializers.CharField(help_text="That of WER and CER. Empty for a set that has none.")
    detected = serializers.BooleanField(help_text="Whether the script of the references told the language.")
    warnings = serializers.ListField(child=MessageField())
    first_rows = StreamSerializer(many=True, help_text="The first examples, by column.")


class ImportedSetSerializer(serializers.Serializer):
    task = serializers.CharField()
    slug = serializers.CharField()
    url = serializers.CharField()
    examples = serializers.IntegerField()
    created = serializers.BooleanField()
    summary = serializers.CharField()
    runs = ImportedRunSerializer(many=True)
    report = serializers.DictField(help_text="As a run's, for the gold.")
    warnings = serializers.ListField(child=MessageField())


class ImportSerializer(serializers.Serializer):
    slug = serializers.CharField(help_text="Of the first set.")
    read = ReadSetSerializer(many=True, help_text="What the files were read as.")
    sets = ImportedSetSerializer(many=True, help_text="Empty in a dry run, and while a worker stores a large upload.")
    job = serializers.IntegerField(allow_null=True, help_text="That worker's job; its `result` will be `sets`.")


class ImportedTaskSerializer(ImportSerializer):
    slug = serializers.CharField(help_text="Of the task.")
