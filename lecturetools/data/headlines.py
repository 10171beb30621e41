"""The news articles' headlines, which lesson 17 uses as queries."""

import csv
import io
import zipfile

from lecturetools.data.fetch import data_folder
from lecturetools.data.news import articles_by_id, repair


def load_headlines() -> list[str]:
    """The headline of each of `load_articles()`, in the same order. The corpora are built without them."""
    with zipfile.ZipFile(data_folder("news") / "NewsArticles.zip") as archive:
        rows = csv.DictReader(io.StringIO(archive.read("NewsArticles.csv").decode("utf-8"), newline=""))
    headlines = {int(row["article_id"]): row["title"] for row in rows}
    return [repair(headlines[key]) for key in articles_by_id(held_out=False)]
