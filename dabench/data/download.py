"""Downloads one file from the first mirror that has it whole."""

import sys
from collections.abc import Sequence
from pathlib import Path

from dabench.errors import InputError, explain


def download(urls: Sequence[str], checksum: str, path: Path) -> None:
    """`path` appears only once its content matches the checksum."""
    import pooch  # imports requests, which most runs never need
    from tqdm import tqdm

    pooch.get_logger().setLevel("WARNING")
    failures = []
    for url in urls:
        print(f"Downloading {url}", file=sys.stderr)
        # pooch sets the real total, and takes a bar without one for no bar.
        with tqdm(total=1, desc=path.name, unit="B", unit_scale=True, disable=None) as bar:
            downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=30)
            try:
                pooch.retrieve(url, checksum, fname=path.name, path=path.parent, downloader=downloader)
            except OSError as error:
                failures.append(f"\n  {url}: {explain(error):.200}")
            except ValueError:
                failures.append(f"\n  {url}: the content does not have the publisher's checksum")
            else:
                return
    raise InputError("no mirror has it." + "".join(failures))
