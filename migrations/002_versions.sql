-- +goose Up

CREATE TABLE graphs (
    name    text PRIMARY KEY,
    live    bigint, -- the version that every replica serves
    reloads bigint NOT NULL DEFAULT 0 -- when it grows, replicas open the live version afresh
);

-- What the files in a place held when they were last indexed. A replica that starts publishes them only if that differs.
CREATE TABLE places (
    graph text NOT NULL REFERENCES graphs ON DELETE CASCADE,
    place text NOT NULL,
    kb    text NOT NULL,
    PRIMARY KEY (graph, place)
);

CREATE TABLE versions (
    id       bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    graph    text NOT NULL REFERENCES graphs ON DELETE CASCADE,
    created  timestamptz NOT NULL DEFAULT now(),
    kb       text NOT NULL, -- the index's hash; empty with an endpoint alone
    model    text NOT NULL, -- the model's checksum; empty for the shipped one
    job      int,
    previous bigint REFERENCES versions ON DELETE SET NULL,
    snapshot json,          -- the schema that the model knows
    repairs  json           -- the confirmed queries as they are under that schema
);

CREATE TABLE models (
    graph   text NOT NULL REFERENCES graphs ON DELETE CASCADE,
    version text NOT NULL,
    file    bytea NOT NULL,
    PRIMARY KEY (graph, version)
);

CREATE TABLE jobs (
    id         int PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    graph      text NOT NULL,
    river_id   bigint,
    state      text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'done', 'failed', 'canceled')),
    facts_only boolean NOT NULL,
    dry_run    boolean NOT NULL,
    base       bytea, -- the model to start from, where that is not the live one
    regression bytea, -- QALD JSON
    created    timestamptz NOT NULL DEFAULT now(),
    started    timestamptz,
    ended      timestamptz,
    progress   json,
    report     json,
    error      text NOT NULL DEFAULT '',
    version    bigint -- the one that it made live
);
CREATE UNIQUE INDEX jobs_one_at_a_time ON jobs (graph) WHERE state IN ('queued', 'running');
