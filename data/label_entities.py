"""Label the held-out news articles with a BERT tagger, and write lecturetools/data/entities.tsv.

The labels are a model's, and nobody has corrected them. This needs packages that the course does not:

    python -m pip install . torch transformers
    python data/label_entities.py
"""

from pathlib import Path

from transformers import pipeline

from lecturetools.data.entities import LABEL_FILE, fingerprint
from lecturetools.data.news import articles_by_id

MODEL = "dslim/bert-base-NER"
DESTINATION = Path(__file__).parents[1] / "lecturelib" / "datasets" / LABEL_FILE


def main() -> None:
    # Without a stride, the model reads only the first 512 pieces of an article.
    find_entities = pipeline("token-classification", MODEL, aggregation_strategy="first", stride=64)
    lines = [f"# Model-labelled by {MODEL}. Article id, hash of its text, entities as start:end:type."]
    for article, text in sorted(articles_by_id(held_out=True).items()):
        spans = sorted((span["start"], span["end"], span["entity_group"]) for span in find_entities(text))
        entities = " ".join(f"{start}:{end}:{kind}" for start, end, kind in spans)
        lines.append(f"{article}\t{fingerprint(text)}\t{entities}")
        print(f"article {article}: {len(spans)} entities", flush=True)
    DESTINATION.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
