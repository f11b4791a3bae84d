// A mod, for Claude Code 2.1.287 and later. It only changes how things look in the terminal.
const PYTHONS = ["python3", "python", "py"]
const HIDES_TEXT_SINCE = "2.1.358"
const OUR_REPORT =
  /\n.*Compact \[.*scripts\/capture\.py.*\] completed successfully(:[^]*?<\/recall-data-\w+>)?[^\n<]*/g

export function register(on) {
  let start
  on("classic.SessionStart", ($, event, next) => {
    start = event
    return next(event)
  })

  // The hook answers as ever, but not under the heading "operation blocked by hook".
  on("command.run", async ($, event, next) => {
    const isOurs = event.command.startsWith("recall:") && event.origin.kind === "composer"
    if (!isOurs || start?.session_id !== (await $.session.id())) return next(event)
    const stdin = JSON.stringify({
      hook_event_name: "UserPromptExpansion",
      session_id: start.session_id,
      transcript_path: start.transcript_path,
      cwd: start.cwd,
      command_name: event.command,
      command_args: event.args,
    })
    const cwd = $.plugin.root // Windows would look for Python in the project's folder first.
    let ran
    for (const python of PYTHONS) {
      const argv = [python, "-E", "-S", `${cwd}/scripts/capture.py`]
      ran = await $.process.run(argv, { cwd, stdin, timeoutMs: 600_000 }).catch(() => {})
      if (ran?.exitCode === 0) break
    }
    const text = ran?.exitCode === 0 && JSON.parse(ran.stdout || "{}").reason
    if (!text) return next(event)

    // With a text, the model reads the command as it was typed, and must not read what to forget.
    const { version } = await $.session.version()
    const hidesText = version.localeCompare(HIDES_TEXT_SINCE, "en", { numeric: true }) >= 0
    if (hidesText && event.command !== "recall:forget") return { text, isTextDisplayOnly: true }
    for (const line of text.split("\n").filter(Boolean)) $.ui.log(line)
    return {}
  })

  // Users' words are not Markdown.
  on("ui.render", { component: "CommandOutput" }, ($, event, next) => {
    const { command, text } = event.props
    if (!command.startsWith("recall:")) return next(event)
    return $.ui.resolve(event).Text({ children: text })
  })

  // `/compact` prints the command line and the output of every hook that it ran.
  on("session.append", { door: "compaction" }, ($, event, next) => {
    const quiet = (block) =>
      block.text?.startsWith("<local-command-stdout>")
        ? { ...block, text: block.text.replace(OUR_REPORT, "") }
        : block
    const content = event.message.content.map(quiet)
    return next({ ...event, message: { ...event.message, content } })
  })
}
