// OpenCode 2 calls this, and at the end the function that it returns.
const setup = async ({ command, event, location, mcp, session, tool }) => {
  // A plugin sees no further back than the latest compaction, so it keeps what it has seen.
  const seen = new Map()
  const allMessages = async (sessionID) => {
    let messages = await session.context({ sessionID })
    if (messages[0]?.type === "compaction") {
      const isLatest = ({ id }) => id === messages[0].id
      let known = seen.get(sessionID)
      if (!known?.some(isLatest)) known = (await exported(sessionID)).messages
      messages = [...known.slice(0, known.findIndex(isLatest)), ...messages]
    }
    if (messages.some(({ type }) => type === "compaction")) seen.set(sessionID, messages)
    return messages
  }
  const recall = connect(location.directory, async (sessionID) => {
    const query = { project: location.project.id, limit: 100_000 }
    if (!sessionID) return (await session.list(query)).data
    return { info: await session.get({ sessionID }), messages: await allMessages(sessionID) }
  })
  if (!recall) return
  const { call, environment, guard } = recall

  const { server, commands = {} } = await call("config", "")
  if (!server) return recall.close
  await mcp.transform((servers) => {
    const config = { type: "local", command: server, environment, codemode: false }
    if (!servers.get("recall")) servers.set("recall", config)
  })
  const define = (name, { description, template }) => ({
    name,
    description,
    execute: guard(async ({ sessionID, prompt, delivery }) => {
      const answer = await call("command", sessionID, { command: name, arguments: prompt.text })
      const text = answer.text ?? template.replace("$ARGUMENTS", () => prompt.text)
      await session.prompt({ sessionID, text, delivery })
    }),
  })
  await command.transform((list) => {
    for (const [name, about] of Object.entries(commands)) list.add(define(name, about))
  })

  // By the id of a prompt or of a tool call. They are added to each request, and never stored.
  const reminders = new Map()
  const withReminders = async (message) => {
    const content = []
    for (const part of message.content) {
      const { text } = (part.type === "tool-result" && (await reminders.get(part.id))) || {}
      content.push(text ? { ...part, result: followedBy(part.result, text) } : part)
    }
    const { text } = (await reminders.get(message.id)) ?? {}
    return { ...message, content: text ? [...content, { type: "text", text }] : content }
  }
  const addContext = async (request, text) => {
    dropFallback(request, [location.directory, location.project.directory])
    const [first] = request.system
    if (text) request.system[0] = { ...first, type: "text", text: `${first.text}\n\n${text}` }
    request.messages = await Promise.all(request.messages.map(withReminders))
  }

  const sessionHooks = {
    prompt: async ({ sessionID, messageID, prompt }) => {
      reminders.set(messageID, await call("prompt", sessionID, { prompt: prompt.text }))
    },
    context: async (request) => addContext(request, (await recall.context(request.sessionID)).text),
    compaction: async (request) => addContext(request, await recall.compacting(request.sessionID)),
  }
  const toolHooks = {
    "execute.before": async ({ tool, sessionID, input }) => {
      if (!tool.startsWith("recall_recall")) return
      input.current_session = (await call("searching", sessionID)).session
    },
    "execute.after": async ({ id, sessionID, tool, input, result, error }) => {
      const failed = Boolean(error || result.metadata?.exit)
      if (!failed && tool !== "shell") return
      const output = error?.message ?? result.content.map((part) => part.text ?? "").join("\n")
      reminders.set(id, call("result", sessionID, { tool, input, output, failed }))
    },
  }
  for (const [name, hook] of Object.entries(sessionHooks)) await session.hook(name, guard(hook))
  for (const [name, hook] of Object.entries(toolHooks)) await tool.hook(name, guard(hook))

  // One service runs every project's sessions, and each plugin hears of them all.
  const report = guard(async ({ type, data: { sessionID } }) => {
    const info = await session.get({ sessionID })
    if (info.location.directory !== location.directory) return
    if (type === "session.compaction.ended") await call("compacted", sessionID)
    else await recall.endTurn(sessionID)
  })
  const reports = new Set()
  const listen = guard(async () => {
    for await (const heard of event.subscribe()) {
      if (!REPORTED.test(heard.type)) continue
      const reported = report(heard).finally(() => reports.delete(reported))
      reports.add(reported)
    }
  })
  listen()
  return () => Promise.allSettled([...reports]).then(recall.close)
}

const REPORTED = /^session\.(execution\.(succeeded|failed|interrupted)|revert\.|compaction\.ended)/

// The whole of a session, from OpenCode's own command. It takes seconds.
const exported = async (sessionID) => {
  const folder = fs.mkdtempSync(join(tmpdir(), "recall-"))
  const file = fs.openSync(join(folder, "export"), "w+") // OpenCode exits before a pipe has drained.
  try {
    fs.unlinkSync(join(folder, "export"))
    const child = spawn(process.execPath, ["session", "export", "--standalone", sessionID], {
      cwd: folder,
      env: { ...process.env, OPENCODE_DISABLE_PROJECT_CONFIG: "1" },
      stdio: ["ignore", file, "ignore"],
      timeout: TIMEOUT_MS.idle,
      windowsHide: true,
    })
    await new Promise((accept, reject) => child.on("close", accept).on("error", reject))
    const bytes = Buffer.alloc(fs.fstatSync(file).size)
    fs.readSync(file, bytes, 0, bytes.length, 0)
    return JSON.parse(bytes.toString())
  } finally {
    fs.closeSync(file)
    fs.rmSync(folder, { recursive: true, force: true })
  }
}

const followedBy = (result, text) => {
  const { type, value } = result
  if (type === "content") return { type, value: [...value, { type: "text", text }] }
  return { type, value: `${typeof value === "string" ? value : JSON.stringify(value)}\n\n${text}` }
}

// A plugin cannot edit `instructions`, so what OpenCode loaded of the saved digest is taken out.
const dropFallback = (request, folders) => {
  const paths = folders.map((folder) => resolve(folder, INSTALLED.fallback))
  const names = (entry) => paths.some((path) => entry.split("\n", 2).join().includes(path))
  const entries = (text) => text.split(/(?<=\n\n)(?=(?:New i|The i|I)nstructions .*(?:from|changed))/)
  const without = (text) => entries(text).filter((entry) => !names(entry)).join("")
  for (const [at, part] of request.system.entries()) {
    for (const { text } of part.metadata?.experimental?.instructions ?? []) {
      const whole = request.system[at].text
      request.system[at] = { ...part, text: whole.replace(text, () => without(text)) }
    }
  }
  request.messages = request.messages.flatMap((message) => {
    if (message.role !== "system") return [message]
    const parts = message.content.map((part) => ({ ...part, text: without(part.text) }))
    const content = parts.filter((part) => part.text.trim())
    return content.length ? [{ ...message, content }] : []
  })
}
