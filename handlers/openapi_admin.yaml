# The admin API, which OpenAPI adds to openapi.yaml.
shared:
  - &id {name: id, in: path, required: true, schema: {type: integer, minimum: 1}, example: 1}
  - &before {name: before, in: query, description: "The `next` of the page before.", schema: {type: integer, format: int64}}
  - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 25}}
  - &problem {$ref: "#/components/responses/Problem"}
  - &done
    "200": {description: It is done., content: {application/json: {schema: {type: object, additionalProperties: false}}}}
    default: *problem
  - &items
    "200":
      description: A page of the list, the newest first.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [items]
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/LoggedQuestion"}}
              next: {type: integer, description: "The `before` of the next page, if there is one."}
    default: *problem
  - &run {description: The run., content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
  - &live
    "200": {description: The version that is now live., content: {application/json: {schema: {$ref: "#/components/schemas/Version"}}}}
    default: *problem
  - &admin {tags: [admin], security: [{admin: []}]}
paths:
  /api/v1/admin/status:
    get:
      <<: *admin
      operationId: status
      summary: The live version, and how much feedback is in each state
      responses:
        "200":
          description: The status.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [graph, pinned, feedback, dropped_log_rows, live]
                properties:
                  graph: {type: string, description: The name that feedback and versions belong to.}
                  pinned: {type: boolean, description: "This replica serves its `--model`, whichever is live."}
                  feedback: {type: object, additionalProperties: {type: integer}}
                  dropped_log_rows: {type: integer, description: By this replica since it started.}
                  live: {nullable: true, allOf: [{$ref: "#/components/schemas/Version"}]}
        default: *problem
  /api/v1/admin/charts:
    get:
      <<: *admin
      operationId: charts
      summary: Traffic, answers, latency and rewards over time
      parameters:
        - {name: period, in: query, description: "In steps of 1, 6 or 24 hours.", schema: {type: string, enum: [day, week, month], default: day}}
      responses:
        "200":
          description: The steps, the oldest first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [period, points]
                properties:
                  period: {type: string}
                  points: {type: array, items: {$ref: "#/components/schemas/Point"}}
        default: *problem
  /api/v1/admin/feedback:
    get:
      <<: *admin
      operationId: listFeedback
      summary: The review queue, or the feedback in another state
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [pending, approved, rejected, regression, harness], default: pending}}
        - *before
        - *limit
      responses: *items
  /api/v1/admin/feedback/{id}/approve:
    post:
      <<: *admin
      operationId: approve
      summary: Let feedback train models, as it is or with the admin's own correction
      parameters: [*id]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                answers: {$ref: "#/components/schemas/RightAnswers"}
                sparql: {$ref: "#/components/schemas/RightQuery"}
      responses: *done
  /api/v1/admin/feedback/{id}/reject:
    post:
      <<: *admin
      operationId: reject
      summary: Keep feedback from training models
      parameters: [*id]
      responses: *done
  /api/v1/admin/questions:
    get:
      <<: *admin
      operationId: listQuestions
      summary: The logged and the imported questions, each with its latest feedback
      parameters: [*before, *limit]
      responses: *items
  /api/v1/admin/questions/{id}:
    delete:
      <<: *admin
      operationId: deleteQuestion
      summary: Delete a question, with all feedback on it
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      responses: *done
  /api/v1/admin/import:
    post:
      <<: *admin
      operationId: import
      summary: Import questions with their answers or queries
      parameters:
        - {name: as, in: query, description: "To train on, or to score new models with.", schema: {type: string, enum: [approved, regression], default: approved}}
        - {name: format, in: query, description: "QALD or LC-QuAD, or else MetaQA.", schema: {type: string, enum: [json, txt, tsv], default: json}}
      requestBody:
        required: true
        description: The file, of at most 32 MiB.
        content:
          application/json:
            schema: {}
            example: {questions: [{question: [{language: en, string: "What is Canada's capital?"}], query: {sparql: "SELECT ?x { dbr:Canada dbo:capital ?x }"}}]}
          text/plain:
            schema: {type: string}
      responses:
        "200":
          description: The import is committed.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [questions, imported]
                properties:
                  questions: {type: integer, description: In the file.}
                  imported: {type: integer, description: "Those with answers, or a query that karl can read."}
        default: *problem
  /api/v1/admin/export:
    get:
      <<: *admin
      operationId: export
      summary: Download the questions with their feedback, or the approved ones as QALD
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [jsonl, csv, qald], default: jsonl}}
      responses:
        "200":
          description: The file. Each line of JSON Lines is a LoggedQuestion.
          content:
            application/x-ndjson: {}
            text/csv: {schema: {type: string}}
            application/json: {schema: {type: object}}
        default: *problem
  /api/v1/admin/runs:
    get:
      <<: *admin
      operationId: listRuns
      summary: The last runs, the newest first
      responses:
        "200":
          description: The runs.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [runs]
                properties: {runs: {type: array, items: {$ref: "#/components/schemas/Run"}}}
        default: *problem
    post:
      <<: *admin
      operationId: startRun
      summary: Queue a recalibration
      description: One run of a graph is active at a time, and another gets 409.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                facts_only: {type: boolean, description: "Read the graph again and compare its schema, but train nothing."}
                dry_run: {type: boolean, description: Let nothing go live.}
      responses: {"202": *run, default: *problem}
  /api/v1/admin/runs/{id}:
    get:
      <<: *admin
      operationId: getRun
      summary: A run's progress, or its report with the schema's changes
      parameters: [*id]
      responses: {"200": *run, default: *problem}
  /api/v1/admin/runs/{id}/cancel:
    post:
      <<: *admin
      operationId: cancelRun
      summary: End a run, so that nothing of it goes live
      parameters: [*id]
      responses: *done
  /api/v1/admin/versions:
    get:
      <<: *admin
      operationId: listVersions
      summary: The kept versions, the newest first
      responses:
        "200":
          description: The versions.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [versions]
                properties: {versions: {type: array, items: {$ref: "#/components/schemas/Version"}}}
        default: *problem
  /api/v1/admin/versions/{id}/activate:
    post:
      <<: *admin
      operationId: activate
      summary: Make a kept version live
      parameters: [*id]
      responses: *live
  /api/v1/admin/rollback:
    post:
      <<: *admin
      operationId: rollback
      summary: Make the version before the live one live again
      responses: *live
components:
  schemas:
    Point:
      type: object
      additionalProperties: false
      properties:
        start: {type: string, format: date-time}
        questions: {type: integer, description: Those of harnesses too.}
        harness: {type: integer}
        answered: {type: integer}
        median_ms: {type: number}
        p95_ms: {type: number}
        right: {type: integer}
        wrong: {type: integer}
        r: {type: number, nullable: true, description: The mean reward.}
    LoggedValue:
      type: object
      additionalProperties: false
      required: [type, value]
      properties:
        type: {$ref: "#/components/schemas/TermType"}
        value: {type: string}
        label: {type: string}
        datatype: {type: string}
        lang: {type: string}
    LoggedQuestion:
      type: object
      description: A question as it was answered, with feedback on it.
      additionalProperties: false
      required: [id, asked, origin, question, reward]
      properties:
        id: {type: string}
        asked: {type: string, format: date-time}
        origin: {type: string, enum: [user, harness, import]}
        question: {type: string}
        sparql: {type: string}
        words: {type: string}
        source: {type: string}
        reason: {type: string}
        confidence: {type: number}
        found: {type: integer, description: How many values execution found.}
        answers: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/LoggedValue"}}
        executed_on: {type: string}
        model: {type: string}
        kb: {type: string}
        link_ms: {type: number}
        decode_ms: {type: number}
        execute_ms: {type: number}
        fallback_ms: {type: number}
        total_ms: {type: number}
        cursor: {type: integer, description: "As `before`, gives the items after this one."}
        reward:
          type: object
          nullable: true
          additionalProperties: false
          required: [id, state, correct]
          properties:
            id: {type: integer, description: What to approve or reject.}
            given: {type: string, format: date-time}
            state: {type: string, enum: [pending, approved, rejected, replaced, harness, regression]}
            correct: {type: boolean}
            comment: {type: string}
            sparql: {type: string, description: "The right query, or empty."}
            answers: {type: array, nullable: true, description: "The right answers, or null where they are not known.", items: {$ref: "#/components/schemas/LoggedValue"}}
            r: {type: number, nullable: true, description: "The reward, from 1 for the right query to 2."}
    Version:
      type: object
      description: An index and a model that are served together.
      additionalProperties: false
      required: [id, created, kb, model, live]
      properties:
        id: {type: integer}
        created: {type: string, format: date-time}
        kb: {type: string, description: Empty with an endpoint alone.}
        model: {type: string, description: Empty for the shipped model.}
        job: {type: integer, nullable: true, description: The run that made it.}
        previous: {type: integer, nullable: true, description: Where a rollback goes from here.}
        live: {type: boolean}
    Run:
      type: object
      additionalProperties: false
      required: [id, facts_only, dry_run, state, created]
      properties:
        id: {type: integer}
        facts_only: {type: boolean}
        dry_run: {type: boolean}
        state: {type: string, enum: [queued, running, done, failed, canceled], description: A run whose model fails the gate is done.}
        created: {type: string, format: date-time}
        started: {type: string, format: date-time, nullable: true}
        ended: {type: string, format: date-time, nullable: true}
        progress:
          type: object
          nullable: true
          additionalProperties: false
          properties:
            stage: {type: string, enum: [index, compare, replay, tune, gate]}
            step: {type: string}
            done: {type: integer}
            total: {type: integer}
        report: {nullable: true, allOf: [{$ref: "#/components/schemas/Report"}]}
        error: {type: string, description: Why it failed.}
        version: {type: integer, nullable: true, description: The version that it made live.}
    Report:
      type: object
      additionalProperties: false
      required: [format, promote, verdict, changes]
      properties:
        format: {type: integer}
        promote: {type: boolean, description: The new model passed the gate.}
        verdict: {type: string}
        notes: {type: array, items: {type: string}}
        old_model: {type: string}
        new_model: {type: string}
        changes:
          type: object
          additionalProperties: false
          properties: {relations: {$ref: "#/components/schemas/Diff"}, classes: {$ref: "#/components/schemas/Diff"}}
        replay:
          type: object
          description: What became of the confirmed questions on the graph as it is now.
          additionalProperties: false
          properties:
            questions: {type: integer}
            changed: {type: integer, description: The same query finds other answers.}
            repaired: {$ref: "#/components/schemas/Cases"}
            found: {$ref: "#/components/schemas/Cases"}
            broken: {$ref: "#/components/schemas/Cases"}
        training:
          type: object
          additionalProperties: false
          properties:
            confirmed: {type: integer}
            synthetic: {type: integer}
            memorised: {type: integer, description: Confirmed questions whose query the model holds as it is.}
        scores:
          type: array
          items:
            type: object
            description: Macro F1 of the old and the new model on one set of questions.
            additionalProperties: false
            properties:
              set: {type: string, enum: [regression, held_back, synthetic, confirmed]}
              questions: {type: integer}
              before: {type: number}
              after: {type: number}
              better: {type: integer}
              worse: {type: integer}
              failed: {type: integer}
              passed: {type: boolean}
              lost: {$ref: "#/components/schemas/Cases"}
        seconds: {type: number}
    Diff:
      type: object
      additionalProperties: false
      properties:
        added: {type: array, items: {$ref: "#/components/schemas/SchemaEntry"}}
        removed: {type: array, items: {$ref: "#/components/schemas/SchemaEntry"}}
        renamed:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              from: {$ref: "#/components/schemas/SchemaEntry"}
              to: {$ref: "#/components/schemas/SchemaEntry"}
              overlap: {type: number, description: "How alike their facts are, up to 1."}
    SchemaEntry:
      type: object
      description: A relation or a class.
      additionalProperties: false
      properties: {iri: {type: string}, label: {type: string}, count: {type: integer}}
    Cases:
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          id: {type: string}
          question: {type: string}
          was: {type: string, description: The query before.}
          sparql: {type: string}
          why: {type: string}
