openapi: 3.1.0
info:
  title: Cattery's admin API
  version: "1"
  description: >-
    A call returns once the next request will see its effect. Later releases may add calls and fields, but change
    none. The console's files and /manager/text, which speaks Tomcat's protocol, are not described here.
  license: {name: Apache License 2.0, identifier: Apache-2.0}
servers:
  - url: http://127.0.0.1:8081
security:
  - token: []

paths:
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the server is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/Probe"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether the apps that were there at the start have started or failed, and the server is not stopping
      security: []
      responses:
        "200": {$ref: "#/components/responses/Probe"}
        "503": {$ref: "#/components/responses/Failure"}
  /metrics:
    get:
      operationId: getMetrics
      summary: The metrics
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        "401": {$ref: "#/components/responses/NoToken"}
  /api:
    get:
      operationId: listCalls
      summary: The calls that need the token
      responses:
        "200":
          description: Each call.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [method, path]
                  properties: {method: {type: string}, path: {type: string}}
        "401": {$ref: "#/components/responses/NoToken"}
  /api/openapi.yaml:
    get:
      operationId: getDescription
      summary: This description
      responses:
        "200":
          description: OpenAPI 3.1.
          content: {application/yaml: {schema: {type: string}}}
        "401": {$ref: "#/components/responses/NoToken"}
  /api/apps:
    get:
      operationId: listApps
      summary: The apps
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/App"}}
        "401": {$ref: "#/components/responses/NoToken"}
  /api/apps/{name}:
    parameters: [$ref: "#/components/parameters/name"]
    get:
      operationId: getApp
      summary: One app
      responses:
        "200": {$ref: "#/components/responses/App"}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/NoSuchApp"}
    put:
      operationId: deployApp
      summary: Deploy a WAR, and keep it in webapps/
      description: "The name may end in a version, as in shop##42. The status is 201 for a new app."
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200": {$ref: "#/components/responses/App"}
        "201": {$ref: "#/components/responses/App"}
        "400": {$ref: "#/components/responses/Failure"}
        "401": {$ref: "#/components/responses/NoToken"}
        "409": {$ref: "#/components/responses/WrongState"}
        "413": {$ref: "#/components/responses/Failure"}
        "422": {$ref: "#/components/responses/CannotStart"}
    delete:
      operationId: undeployApp
      summary: Stop an app, and remove it from webapps/
      description: If the name ends in a version, only that version goes.
      responses:
        "200":
          description: The app, if another version of it is left.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Undeployed"
                  - $ref: "#/components/schemas/App"
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/NoSuchApp"}
        "409": {$ref: "#/components/responses/WrongState"}
        "422": {$ref: "#/components/responses/CannotStart"}
  /api/apps/{name}/reload:
    parameters: [$ref: "#/components/parameters/name"]
    post:
      operationId: reloadApp
      summary: Start a new generation, with the app's settings read again
      responses: &change
        "200": {$ref: "#/components/responses/App"}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/NoSuchApp"}
        "409": {$ref: "#/components/responses/WrongState"}
        "422": {$ref: "#/components/responses/CannotStart"}
  /api/apps/{name}/stop:
    parameters: [$ref: "#/components/parameters/name"]
    post: {operationId: stopApp, summary: Stop an app without removing it, responses: *change}
  /api/apps/{name}/start:
    parameters: [$ref: "#/components/parameters/name"]
    post: {operationId: startApp, summary: Start a stopped app, responses: *change}
  /api/apps/{name}/rollback:
    parameters: [$ref: "#/components/parameters/name"]
    post: {operationId: rollBackApp, summary: Return to the previous good release, responses: *change}
  /api/apps/{name}/classes:
    parameters: [$ref: "#/components/parameters/name"]
    get:
      operationId: listClasses
      summary: The classes that the app has loaded
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/LoadedClass"}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/NoSuchApp"}
        "409": {$ref: "#/components/responses/WrongState"}
  /api/apps/{name}/classes/{class}:
    parameters:
      - $ref: "#/components/parameters/name"
      - name: class
        in: path
        required: true
        description: A class, such as com.shop.Cart, or a resource. Its slashes are not encoded.
        schema: {type: string}
    get:
      operationId: explainClass
      summary: Where the app gets a class or a resource from, and why
      responses:
        "200":
          description: The step that answers, and the copies that lose.
          content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404":
          description: No step answers, or there is no such app.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/Explanation"
                  - $ref: "#/components/schemas/Error"
        "409": {$ref: "#/components/responses/WrongState"}
  /api/apps/{name}/trace:
    parameters: [$ref: "#/components/parameters/name"]
    get:
      operationId: traceClasses
      summary: Follow the app's class loads and unloads
      responses:
        "200":
          description: One event a line, until the client leaves.
          content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/TraceEvent"}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/NoSuchApp"}
  /api/apps/{name}/patch:
    parameters: [$ref: "#/components/parameters/name"]
    post:
      operationId: patchApp
      summary: Swap the bodies of methods, from a class file or a zip of them
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200":
          description: What came of each file.
          content: {application/json: {schema: {$ref: "#/components/schemas/Patch"}}}
        "400": {$ref: "#/components/responses/Failure"}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/NoSuchApp"}
        "409": {$ref: "#/components/responses/WrongState"}
        "413": {$ref: "#/components/responses/Failure"}
  /api/loaders:
    get:
      operationId: getLoaders
      summary: The class loaders of the apps that serve, beneath those that they share
      responses:
        "200":
          description: The system's loader, which is the root.
          content: {application/json: {schema: {$ref: "#/components/schemas/Loader"}}}
        "401": {$ref: "#/components/responses/NoToken"}
  /api/retired:
    get:
      operationId: listRetired
      summary: The retired generations
      responses:
        "200": {$ref: "#/components/responses/Retired"}
        "401": {$ref: "#/components/responses/NoToken"}
  /api/retired/collect:
    post:
      operationId: collectRetired
      summary: Settle the retired generations now, which pauses every app
      responses:
        "200": {$ref: "#/components/responses/Retired"}
        "401": {$ref: "#/components/responses/NoToken"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The contents of work/admin.token.}
  parameters:
    name:
      name: name
      in: path
      required: true
      description: "Such as shop, ROOT for /, or a#b for /a/b."
      schema: {type: string}
  requestBodies:
    File:
      required: true
      content: {application/octet-stream: {schema: {type: string, format: binary}}}
  responses:
    Probe:
      description: It is so.
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {enum: [alive, ready]}}}
    App:
      description: The app as it is now.
      content: {application/json: {schema: {$ref: "#/components/schemas/App"}}}
    Retired:
      description: Oldest first.
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Retired"}}}}
    Failure:
      description: The cause, and what to do.
      content: &error {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NoToken: {description: The token is missing or wrong., content: *error}
    NoSuchApp: {description: There is no such app., content: *error}
    WrongState: {description: "The app is not in a state for that, or a patch changes too much.", content: *error}
    CannotStart: {description: The release or the config is at fault. What was serving still is., content: *error}
  schemas:
    Error:
      type: object
      required: [error]
      properties: {error: {type: string}}
    Texts: {type: array, items: {type: string}}
    Undeployed:
      type: object
      required: [name, state]
      properties: {name: {type: string}, state: {enum: [undeployed]}}
    App:
      type: object
      required: [name, path, state, generation, version, started_at, timings, converted, check, findings,
                 live_folder, patches, traffic, last_error]
      properties:
        name: {type: string}
        path: {type: string}
        state: {enum: [starting, serving, stopped, failed]}
        generation: {type: integer, description: "The one that serves, or last did; 0 before the first."}
        version: {type: [string, "null"]}
        started_at: {type: [string, "null"], format: date-time}
        timings:
          type: object
          required: [unpack_ms, scan_ms, start_ms]
          properties: {unpack_ms: {type: integer}, scan_ms: {type: integer}, start_ms: {type: integer}}
        converted: {type: [string, "null"], description: Why and how it was converted from javax.servlet.}
        check: {enum: [running, done, abandoned, failed, "off", null]}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        live_folder: {type: [string, "null"]}
        patches:
          type: array
          items:
            type: object
            required: [class, at]
            properties: {class: {type: string}, at: {type: string, format: date-time}}
        traffic:
          type: object
          description: Of all its generations, since the server started.
          required: [requests, errors, client_errors, time_us]
          properties:
            requests: {type: integer}
            errors: {type: integer}
            client_errors: {type: integer}
            time_us: {type: integer}
        last_error: {type: [string, "null"]}
    Finding:
      type: object
      required: [kind, severity, message, fix, callers, caller_source, target_source, count]
      properties:
        kind: {type: string, examples: [NoSuchMethodError]}
        severity: {enum: [error, warning]}
        message: {type: string}
        fix: {type: [string, "null"]}
        callers: {$ref: "#/components/schemas/Texts"}
        caller_source: {type: [string, "null"]}
        target_source: {type: [string, "null"]}
        count: {type: integer}
    Retired:
      type: object
      required: [app, generation, version, started_at, retired_at, state, repairs, path, why_no_path]
      properties:
        app: {type: string}
        generation: {type: integer}
        version: {type: [string, "null"]}
        started_at: {type: [string, "null"], format: date-time, description: Null if it never served.}
        retired_at: {type: string, format: date-time}
        state: {enum: [draining, stopped, unloaded, leaked]}
        repairs:
          type: array
          items:
            type: object
            required: [repair, detail]
            properties: {repair: {type: string}, detail: {type: string}}
        path: {$ref: "#/components/schemas/Texts"}
        why_no_path: {type: [string, "null"]}
    Loader:
      type: object
      description: Only an app's has app, generation and policy.
      required: [loader, sources, children]
      properties:
        loader: {enum: [system, common, shared, app]}
        sources: {$ref: "#/components/schemas/Texts"}
        children: {type: array, items: {$ref: "#/components/schemas/Loader"}}
        app: {type: string}
        generation: {type: integer}
        policy:
          type: object
          required: [delegation, parent_first, child_first, hidden]
          properties:
            delegation: {enum: [child-first, parent-first]}
            parent_first: {$ref: "#/components/schemas/Texts"}
            child_first: {$ref: "#/components/schemas/Texts"}
            hidden: {$ref: "#/components/schemas/Texts"}
    LoadedClass:
      type: object
      required: [name, loader, source, state]
      properties:
        name: {type: string}
        loader: {type: string}
        source: {type: [string, "null"]}
        state: {enum: [loaded, linked, initialised, failed]}
    Step: {enum: [cache, loaded, system, self, parent, null]}
    Explanation:
      type: object
      required: [app, generation, name, kind, step, first_step, loader, source, order, order_reason, steps, shadowed]
      properties:
        app: {type: string}
        generation: {type: integer}
        name: {type: string}
        kind: {enum: [class, resource]}
        step: {$ref: "#/components/schemas/Step"}
        first_step: {$ref: "#/components/schemas/Step"}
        loader: {type: [string, "null"]}
        source: {type: [string, "null"]}
        order: {enum: [child-first, parent-first, child-only]}
        order_reason: {type: string}
        steps:
          type: array
          items:
            type: object
            required: [number, step, outcome, detail]
            properties:
              number: {type: integer}
              step: {$ref: "#/components/schemas/Step"}
              outcome: {enum: [answers, misses, skipped, not reached]}
              detail: {type: string}
        shadowed:
          type: array
          items:
            type: object
            required: [loader, source, hidden, reason]
            properties: {loader: {type: string}, source: {type: string}, hidden: {type: boolean}, reason: {type: string}}
        error: {type: string}
    TraceEvent:
      type: object
      required: [event, time]
      properties:
        event: {enum: [begin, load, miss, failure, unload, dropped, idle, end]}
        time: {type: string, format: date-time}
        app: {type: string}
        generation: {type: integer}
        name: {type: string}
        step: {$ref: "#/components/schemas/Step"}
        loader: {type: [string, "null"]}
        source: {type: [string, "null"]}
        duration_us: {type: [integer, "null"]}
        count: {type: integer}
    Patch:
      type: object
      required: [name, swapped, unchanged, ignored, warnings]
      properties:
        name: {type: string}
        swapped: {$ref: "#/components/schemas/Texts"}
        unchanged: {$ref: "#/components/schemas/Texts"}
        ignored: {$ref: "#/components/schemas/Texts"}
        warnings: {$ref: "#/components/schemas/Texts"}
