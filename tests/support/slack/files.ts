const SIGN_IN_PAGE = "<!DOCTYPE html><html><title>Slack</title><form>Sign in</form></html>";

/** The files of the fake Slack: uploads, and downloads with the bot's token. */
export function fakeFiles({ url, methods, posts, nextTs }, token) {
  const files = {};
  const answers = {};
  const uploaded = {};
  const fileObject = (name) => ({
    id: name,
    name,
    url_private: `${url}/files/${name}`,
    url_private_download: `${url}/download/${name}`,
  });
  Object.assign(methods, {
    "files.info": ({ file }) => ({ file: fileObject(file) }),
    "files.getUploadURLExternal": ({ filename }) => ({
      file_id: filename,
      upload_url: `${url}/upload/${encodeURIComponent(filename)}`,
    }),
    "files.completeUploadExternal": ({ files: named, channel_id, thread_ts }) => {
      const [{ id: name }] = JSON.parse(named);
      posts.push({ channel: channel_id, thread_ts, ts: nextTs(), text: name, file: uploaded[name] });
      return { files: [] };
    },
  });

  function serveFile(folder, name, request, response) {
    const { redirectsTo, headers = {} } = answers[name] ?? {};
    if (!(name in files) || request.headers.authorization !== `Bearer ${token}`)
      return response.writeHead(403).end();
    // A PDF's `url_private` leads to a viewer, and never to its bytes.
    const location = folder === "files" && name.endsWith(".pdf") ? "/sign-in" : redirectsTo;
    if (location && folder !== "origin") return response.writeHead(302, { location }).end();
    response.writeHead(200, headers).end(files[name]);
  }

  return {
    /** False for a request that is not about a file's bytes. */
    serve(request, body, response) {
      const [, folder, name] = request.url.split("/");
      if (folder === "upload") {
        uploaded[decodeURIComponent(name)] = body;
        response.end("OK");
      } else if (folder === "sign-in") {
        response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(SIGN_IN_PAGE);
      } else if (["files", "download", "origin"].includes(folder)) {
        serveFile(folder, name, request, response);
      }
      return response.writableEnded;
    },
    controls: {
      /**
       * A file as it stands in a message. It is served with `headers`, or `redirectsTo` another address: to
       * `/origin/NAME` as on Enterprise Grid, or to `/sign-in` as for a token that may not read it.
       */
      file(name, content, answer?) {
        if (content !== undefined) files[name] = content;
        answers[name] = answer;
        return fileObject(name);
      },
    },
  };
}
