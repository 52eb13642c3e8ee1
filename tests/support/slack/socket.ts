import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";

/** The Socket Mode of the fake Slack. Like the real one, it keeps a connection open after warning that it will close. */
export function fakeSocket({ url, server, methods }) {
  const socket = { connections: 0, dropHandshakes: 0, acks: [], current: null };
  methods["apps.connections.open"] = () => ({ url: url.replace("http", "ws") });
  const sockets = new WebSocketServer({ server }).on("connection", (connection) => {
    socket.connections++;
    if (socket.dropHandshakes-- > 0) return connection.terminate();
    socket.current = connection;
    connection.on("message", (data) => socket.acks.push(JSON.parse(data).envelope_id));
    connection.send(JSON.stringify({ type: "hello" }));
  });
  onTestFinished(() => {
    for (const connection of sockets.clients) connection.terminate();
  });
  return socket;
}
