import protobuf from "protobufjs/minimal.js";

// Given a whole ONNX file, the runtime copies its weights three times, and WebAssembly never gives memory back.
// Given the graph alone, with pointers into the file, it copies them once.

/** Field numbers in onnx.proto. */
const MODEL = { graph: 7 };
const GRAPH = { initializer: 5 };
const TENSOR = { rawData: 9, externalData: 13, dataLocation: 14 };
const ENTRY = { key: 1, value: 2 };
const EXTERNAL = 1;
const WIRE = { number: 0, bytes: 2 };
/** Smaller tensors hold shapes and scales, which the runtime must see in the graph. */
const LEAST_MOVED_BYTES = 4096;

/** What the graph calls the file. */
export const WEIGHTS_NAME = "weights";

function tag(field: number, wireType: number): number {
  return (field << 3) | wireType;
}

function bytesField(field: number, bytes: Uint8Array): Uint8Array {
  return protobuf.Writer.create().uint32(tag(field, WIRE.bytes)).bytes(bytes).finish();
}

/** The message, with each field of this number replaced by the fields that `replace` makes of its content. */
function rewrite(message: Uint8Array, field: number, replace: (content: Uint8Array) => Uint8Array): Buffer {
  const reader = protobuf.Reader.create(message);
  const fields: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const found = reader.uint32();
    if (found === tag(field, WIRE.bytes)) fields.push(replace(reader.bytes()));
    else fields.push(message.subarray(start, reader.skipType(found & 7).pos));
  }
  return Buffer.concat(fields);
}

function pointerTo(offset: number, length: number): Uint8Array {
  const writer = protobuf.Writer.create().uint32(tag(TENSOR.dataLocation, WIRE.number)).uint32(EXTERNAL);
  for (const [key, value] of Object.entries({ location: WEIGHTS_NAME, offset, length })) {
    writer.uint32(tag(TENSOR.externalData, WIRE.bytes)).fork();
    writer.uint32(tag(ENTRY.key, WIRE.bytes)).string(key);
    writer.uint32(tag(ENTRY.value, WIRE.bytes)).string(String(value));
    writer.ldelim();
  }
  return writer.finish();
}

/** The model in an ONNX file, with its weights replaced by where they lie in that file. */
export function withoutWeights(file: Buffer): Buffer {
  const slimData = (data: Uint8Array): Uint8Array =>
    data.length < LEAST_MOVED_BYTES
      ? bytesField(TENSOR.rawData, data)
      : pointerTo(data.byteOffset - file.byteOffset, data.length);
  const slimTensor = (tensor: Uint8Array): Uint8Array =>
    bytesField(GRAPH.initializer, rewrite(tensor, TENSOR.rawData, slimData));
  const slimGraph = (graph: Uint8Array): Uint8Array =>
    bytesField(MODEL.graph, rewrite(graph, GRAPH.initializer, slimTensor));
  return rewrite(file, MODEL.graph, slimGraph);
}
