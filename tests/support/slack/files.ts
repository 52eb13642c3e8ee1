/** The files of the fake Slack: uploads, and downloads with the bot's token. */
export function fakeFiles({ url, methods, posts, nextTs }, token) {
  const files = {};
  const uploaded = {};
  Object.assign(methods, {
    "files.info": ({ file }) => ({ file: { name: file, url_private: `${url}/files/${file}` } }),
    "files.getUploadURLExternal": ({ filename }) => ({
      file_id: filename,
      upload_url: `${url}/upload/${filename}`,
    }),
    "files.completeUploadExternal": ({ files: named, channel_id, thread_ts }) => {
      const [{ id: name }] = JSON.parse(named);
      posts.push({ channel: channel_id, thread_ts, ts: nextTs(), text: name, file: uploaded[name] });
      return { files: [] };
    },
  });
  return {
    /** False for a request that is not about a file's bytes. */
    serve(request, body, response) {
      const [, folder, name] = request.url.split("/");
      if (folder === "upload") {
        uploaded[name] = body;
        response.end("OK");
      } else if (folder === "files") {
        const isAllowed = name in files && request.headers.authorization === `Bearer ${token}`;
        response.writeHead(isAllowed ? 200 : 403).end(files[name]);
      }
      return response.writableEnded;
    },
    controls: {
      /** A file as it stands in a message. */
      file(name, content) {
        if (content !== undefined) files[name] = content;
        return { id: name, name, url_private: `${url}/files/${name}` };
      },
    },
  };
}
