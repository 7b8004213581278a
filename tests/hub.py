"""As much of the Hugging Face Hub as its clients need to upload and download, on loopback."""

import base64
import hashlib
import json
import os
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import yaml

TOKEN, USER = "hf_" + "s3cr3t" * 6, "ann"
_LARGE = (".safetensors", ".onnx", ".parquet", ".wav", ".png", ".wasm", ".zip", ".bin")
_LARGEST_PLAIN_FILE = 10_000_000  # bytes; the Hub wants a larger one in its storage for them


def _is_large(path, size):
    return path.endswith(_LARGE) or size > _LARGEST_PLAIN_FILE


def _oid(path, data):
    if _is_large(path, len(data)):
        return hashlib.sha256(data).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=lambda: {".gitattributes": b""})
    commits: list = field(default_factory=list)  # the paths that each one touched

    @property
    def sha(self):
        return hashlib.sha1(repr([id(self), self.commits]).encode()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def reply(self, status, content, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def handle_any(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.is_owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if status := hub.trouble(self.command, path):
            return self.reply(status, {"error": f"no: {self.headers.get('Authorization')}"})
        if path.startswith("/large/"):
            hub.large[path[7:]] = self.body
            hub.received += len(self.body)
            return self.reply(200, {})
        if path in ("/api/whoami-v2", "/api/repos/create", "/api/validate-yaml"):
            return self.account(path) if self.is_owner else self.reply(401, {"error": "Invalid"})
        if path.startswith("/api/collections") and self.is_owner:
            return self.collection(path.removeprefix("/api/collections").strip("/"))
        parts = re.fullmatch(
            r"(?:/api)?(?:/(model|dataset|space)s)?/([^/]+/[^/]+?)(?:\.git)?(/.*)?", path
        )
        repo = parts and hub.repos.get((parts[1] or "model", parts[2]))
        writes = self.command in ("POST", "PUT") and "paths-info" not in path
        if not repo or ((repo.private or writes) and not self.is_owner):
            return self.reply(404, {"error": "Repository not found"}, X_Error_Code="RepoNotFound")
        _, verb, _, rest = [*(parts[3] or "/revision").split("/", 3), "", ""][:4]
        return getattr(self, verb.replace("-", "_"))(repo, parts[2], rest)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = handle_any

    def account(self, path):
        if "whoami" in path:
            return self.reply(200, {"name": USER, "orgs": []})
        asked = json.loads(self.body)
        if "yaml" in path:
            assert isinstance(yaml.safe_load(asked["content"].split("---\n")[1]), dict)
            return self.reply(200, {})
        kind, name = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        assert kind != "space" or asked["sdk"] == "static", "any other needs a paid plan"
        self.server.repos[kind, name] = Repo(asked.get("visibility") == "private")
        return self.reply(
            200, {"url": f"{self.server.url}/{f'{kind}s/' * (kind != 'model')}{name}"}
        )

    def collection(self, path):
        known, asked = self.server.collections, json.loads(self.body or "{}")
        if not path:
            slug = f"{asked['namespace']}/{asked['title']}-{'0' * 24}"
            if slug in known:
                return self.reply(409, {"slug": slug})
            unused = {"owner": {}, "position": 0, "theme": "green", "upvotes": 0}
            dated = {"lastUpdated": "2027-01-01T00:00:00.000Z"}
            known[slug] = asked | unused | dated | {"slug": slug, "items": []}
            return self.reply(200, known[slug])
        collection = known[path.removesuffix("/items")]
        if self.command == "PATCH":
            collection |= asked
            return self.reply(200, {"data": collection})
        if self.command == "POST":
            item, items = asked["item"], collection["items"]
            if (item["type"], item["id"]) not in self.server.repos:
                return self.reply(404, {})
            items.append(item | {"_id": str(len(items)), "position": len(items)})
        return self.reply(200, collection)

    def revision(self, repo, name, _):
        siblings = [{"rfilename": path} for path in repo.files]
        self.reply(
            200, {"id": name, "sha": repo.sha, "private": repo.private, "siblings": siblings}
        )

    def settings(self, repo, *_):
        repo.private = json.loads(self.body)["visibility"] == "private"
        self.reply(200, {})

    def entries(self, repo):
        for path, data in repo.files.items():
            yield {"type": "file", "path": path, "size": len(data), "oid": _oid(path, data)}
        for folder in {os.path.dirname(path) for path in repo.files} - {""}:
            yield {"type": "directory", "path": folder, "oid": "0" * 40}

    def tree(self, repo, _, folder):
        deep = "recursive=true" in self.path.lower()
        inside = [
            e for e in self.entries(repo) if e["path"].startswith(f"{folder}/" * bool(folder))
        ]
        if not inside:
            return self.reply(404, {}, X_Error_Code="EntryNotFound")
        self.reply(200, [e for e in inside if deep or os.path.dirname(e["path"]) == folder])

    def paths_info(self, repo, *_):
        wanted = re.findall(r"paths=([^&]*)", unquote(self.body.decode()))
        self.reply(200, [entry for entry in self.entries(repo) if entry["path"] in wanted])

    def resolve(self, repo, _, path):
        if path not in repo.files:
            return self.reply(404, {}, X_Error_Code="EntryNotFound", X_Repo_Commit=repo.sha)
        data = repo.files[path]
        headers = {"ETag": _oid(path, data), "X_Repo_Commit": repo.sha}
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            return self.reply(206, data[int(wanted[1]) : int(wanted[2]) + 1], **headers)
        self.reply(200, data, **headers)

    def preupload(self, repo, *_):
        sizes = {file["path"]: file["size"] for file in json.loads(self.body)["files"]}
        files = [
            {
                "path": path,
                "uploadMode": "lfs" if _is_large(path, sizes[path]) else "regular",
                "shouldIgnore": False,
                "oid": _oid(path, repo.files[path]) if path in repo.files else None,
            }
            for path in sizes
        ]
        self.reply(200, {"files": files})

    def info(self, *_):
        objects = json.loads(self.body)["objects"]
        for each in objects:
            if each["oid"] not in self.server.large:
                each["actions"] = {"upload": {"href": f"{self.server.url}/large/{each['oid']}"}}
        self.reply(200, {"transfer": "basic", "objects": objects})

    def commit(self, repo, name, _):
        _, *changes = map(json.loads, self.body.splitlines())
        for kind, change in ((change["key"], change["value"]) for change in changes):
            if kind == "deletedFile":
                del repo.files[change["path"]]
            elif kind == "lfsFile":
                repo.files[change["path"]] = self.server.large[change["oid"]]
            else:
                repo.files[change["path"]] = base64.b64decode(change["content"])
        repo.commits.append([change["value"]["path"] for change in changes])
        url = f"{self.server.url}/{name}/commit/{repo.sha}"
        self.reply(200, {"commitUrl": url, "commitOid": repo.sha})


class Hub(ThreadingHTTPServer):
    """`trouble` may be replaced, to answer some requests with an error status."""

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.home = f"http://127.0.0.1:{self.server_port}", home
        self.repos, self.large, self.received = {}, {}, 0
        self.collections = {}
        self.trouble = lambda method, path: None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, **more):
        """For a client that knows no other Hub, and nothing of this project."""
        own = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "PYTHONPATH"))}
        return own | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(self.home),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "no_proxy": "127.0.0.1",
            **more,
        }

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
