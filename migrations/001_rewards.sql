-- +goose Up

-- The question log, and the questions that admins import. No column holds a client's address.
CREATE TABLE questions (
    id          uuid PRIMARY KEY,
    seq         bigint GENERATED ALWAYS AS IDENTITY,
    graph       text NOT NULL,
    asked       timestamptz NOT NULL,
    origin      text NOT NULL CHECK (origin IN ('user', 'harness', 'import')),
    question    text NOT NULL,
    sparql      text NOT NULL DEFAULT '',
    words       text NOT NULL DEFAULT '',
    source      text NOT NULL DEFAULT 'none',
    reason      text NOT NULL DEFAULT '',
    confidence  float8 NOT NULL DEFAULT 0,
    found       int NOT NULL DEFAULT 0,
    answers     text NOT NULL DEFAULT '[]', -- JSON, which as jsonb could not hold a graph's U+0000
    executed_on text NOT NULL DEFAULT '',
    model       text NOT NULL DEFAULT '',
    kb          text NOT NULL DEFAULT '',
    link_ms     float8 NOT NULL DEFAULT 0,
    decode_ms   float8 NOT NULL DEFAULT 0,
    execute_ms  float8 NOT NULL DEFAULT 0,
    fallback_ms float8 NOT NULL DEFAULT 0,
    total_ms    float8 NOT NULL DEFAULT 0,
    rated       boolean NOT NULL DEFAULT false
);
CREATE INDEX questions_by_seq ON questions (graph, seq);
CREATE INDEX questions_unrated ON questions (graph, asked) WHERE NOT rated;

-- A visitor's feedback is never edited by a visitor, so an admin approves exactly what was shown.
CREATE TABLE rewards (
    id       bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    graph    text NOT NULL,
    question uuid NOT NULL REFERENCES questions ON DELETE CASCADE,
    given    timestamptz NOT NULL DEFAULT now(),
    state    text NOT NULL CHECK (state IN ('pending', 'approved', 'rejected', 'replaced', 'harness', 'regression')),
    decided  timestamptz,
    imported boolean NOT NULL DEFAULT false,
    correct  boolean NOT NULL,
    comment  text NOT NULL DEFAULT '',
    sparql   text NOT NULL DEFAULT '', -- the right query
    answers  text,                     -- the right answers, as JSON
    mentions text,                     -- of an imported question, as JSON
    r        float8
);
CREATE INDEX rewards_by_state ON rewards (graph, state, id);
CREATE INDEX rewards_by_question ON rewards (question, id);
CREATE INDEX rewards_by_time ON rewards (graph, given) WHERE NOT imported;

-- The log in sums, for charts. A question that took t ms is in the bin ceil(4 log2 t).
CREATE TABLE traffic (
    graph     text NOT NULL,
    hour      timestamptz NOT NULL,
    bin       int NOT NULL,
    questions bigint NOT NULL,
    answered  bigint NOT NULL,
    harness   bigint NOT NULL,
    PRIMARY KEY (graph, hour, bin)
);
