comment on column reporting.escalations.reason is 'asked, billing, security, privacy, leaving, urgent, repeated, request, judgement, failure or unanswered';
