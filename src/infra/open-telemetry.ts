import { ROOT_CONTEXT, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { idsOf, recordSpansWith } from "./tracing.ts";

/** Exports spans over OTLP, as the standard `OTEL_` variables say. What it returns sends the last of them. */
export function exportSpans(serviceName: string): () => Promise<void> {
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": serviceName }),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const tracer = provider.getTracer("deskhand");
  recordSpansWith((name, parent) => {
    const context = parent
      ? trace.setSpanContext(ROOT_CONTEXT, {
          ...idsOf(parent),
          traceFlags: TraceFlags.SAMPLED,
          isRemote: true,
        })
      : ROOT_CONTEXT;
    const span = tracer.startSpan(name, {}, context);
    const { traceId, spanId } = span.spanContext();
    return {
      ref: `${traceId}-${spanId}`,
      end(failed) {
        if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end();
      },
    };
  });
  return () => provider.shutdown();
}
