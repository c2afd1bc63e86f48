"""Run built workflows on a real Galaxy, as Planemo invokes them, and record what became of each."""

import hashlib
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from support.built_workflows import element_names

AT_ONCE = 3
POLL_SECONDS = 2
PATIENCE_SECONDS = 600
_WAITING = ("new", "ready", "requires_materialization", "queued", "running", "waiting", "upload")


class Runner:
    """A verdict has ``ran`` and ``why`` and, after a good run, the ``shapes`` of the outputs by label.

    The data is uploaded once. With a ``cache`` folder, no workflow is run twice.
    """

    def __init__(self, url, key, cache=None):
        self._client = httpx.Client(base_url=f"{url}/api/", headers={"x-api-key": key}, timeout=180, trust_env=False)
        self._cache = cache
        self._uploads = {}
        self._lock = threading.RLock()
        self._history = None

    def close(self):
        self._client.close()

    def verdicts(self, builders):
        with ThreadPoolExecutor(AT_ONCE) as pool:
            return list(pool.map(self.verdict, builders))

    def verdict(self, builder):
        if self._cache is None:
            return self._run(builder)
        digest = hashlib.sha256(json.dumps([builder.document(), builder.job]).encode()).hexdigest()
        file = self._cache / f"{digest[:20]}.json"
        if not file.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(self._run(builder)))
        return json.loads(file.read_text())

    def _run(self, builder):
        inputs = {
            label: given["value"] if "value" in given else self._upload(given["shape"])
            for label, given in builder.job.items()
        }
        reply = self._client.post("workflows", json={"workflow": builder.document()})
        if reply.is_error:
            return {"ran": False, "why": f"import: {reply.text[:300]}"}
        request = {"inputs": inputs, "inputs_by": "name", "allow_tool_state_corrections": True}
        reply = self._client.post(f"workflows/{reply.json()['id']}/invocations", json=request)
        if reply.is_error:
            return {"ran": False, "why": f"request: {reply.text[:300]}"}
        address = f"invocations/{reply.json()['id']}"
        time.sleep(POLL_SECONDS)
        invocation = _wait(lambda: self._get(address), lambda found: found["state"] not in _WAITING)
        if invocation["state"] not in ("scheduled", "completed"):
            return {
                "ran": False,
                "why": f"invocation {invocation['state']}: {json.dumps(invocation['messages'])[:300]}",
            }
        jobs = _wait(
            lambda: self._get("jobs", history_id=invocation["history_id"]),
            lambda found: not any(job["state"] in _WAITING for job in found),
        )
        if failed := [f"{job['tool_id']} is {job['state']}" for job in jobs if job["state"] not in ("ok", "skipped")]:
            return {"ran": False, "why": f"job: {failed[0]}"}
        return {"ran": True, "why": "", "shapes": self._shapes(invocation)}

    def _shapes(self, invocation):
        shapes = dict.fromkeys(invocation["outputs"], "data") | dict.fromkeys(invocation["output_values"], "value")
        if invocation["output_collections"]:
            query = {"v": "dev", "q": "history_content_type", "qv": "dataset_collection", "keys": "id,collection_type"}
            contents = self._get(f"histories/{invocation['history_id']}/contents", **query)
            types = {item["id"]: item["collection_type"] for item in contents}
            for label, output in invocation["output_collections"].items():
                found = types.get(output["id"]) or self._get(f"dataset_collections/{output['id']}")["collection_type"]
                shapes[label] = found
        return shapes

    def _upload(self, shape):
        with self._lock:
            if shape not in self._uploads:
                self._uploads[shape] = self._dataset() if shape == "data" else self._collection(shape)
            return self._uploads[shape]

    def _dataset(self):
        self._history = self._post("histories", name="Inputs of built workflows")["id"]
        element = {"src": "pasted", "paste_content": "true\n", "ext": "txt", "name": "word"}
        target = {"destination": {"type": "hdas"}, "elements": [element]}
        dataset = self._post("tools/fetch", history_id=self._history, targets=[target])["outputs"][0]["id"]
        _wait(lambda: self._get(f"datasets/{dataset}"), lambda found: found["state"] == "ok")
        return {"src": "hda", "id": dataset}

    def _collection(self, shape):
        described = self._described(shape)
        made = self._post("dataset_collections", history_id=self._history, name=shape, **described)
        return {"src": "hdca", "id": made["id"]}

    def _described(self, shape):
        rank, _, inner = shape.partition(":")
        element = {"src": "new_collection", **self._described(inner)} if inner else self._upload("data")
        elements = [{"name": name, **element} for name in element_names(rank)]
        return {"collection_type": shape, "element_identifiers": elements}

    def _get(self, path, **query):
        return self._client.get(path, params=query).raise_for_status().json()

    def _post(self, path, **body):
        return self._client.post(path, json=body).raise_for_status().json()


def _wait(fetch, is_done):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done(found := fetch()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Galaxy has not finished: {json.dumps(found)[:300]}")
        time.sleep(POLL_SECONDS)
    return found
