// Draws one spec of `specs.py` or `mats.py` at its true size. Its ground runs on into the bleed.

#let data = json("kit.json")
#let dark = rgb("#1c1c1e")
#let smallest = 4.5pt

#let icon(name, colour, size) = image(
  bytes(data.icons.at(name).replace("currentColor", colour.to-hex())),
  format: "svg", width: size, height: size,
)

// On a coloured band, icons take its `ink`.
#let words(runs, ink: none, plain: dark) = for run in runs {
  if type(run) == str { run } else {
    let colour = if ink != none { ink } else if run.colour == "" { plain } else { rgb(run.colour) }
    box(icon(run.icon, colour, 1em), baseline: 0.17em, inset: (x: 0.04em, top: -0.17em))
    sym.zws
  }
}

#let unfit(spec) = place[#metadata(spec.number)<unfit>]

// In the largest type that fits, up to `size`. `widest` is its widest word, in ems.
#let shrunk(spec, body, size, width, height, widest: 0) = {
  let size = calc.min(size, width / calc.max(widest, 0.1))
  let needed(size) = measure(block(width: width, text(size, body))).height
  let guess = needed(size)
  while guess > height and size > 0.05pt {
    size *= calc.min(0.92, calc.max(0.5, calc.sqrt(height / guess)))
    guess = needed(size)
  }
  if size < 3.5pt { unfit(spec) }
  block(width: width, text(size, body))
}

#let outline(spec, grown: 0mm, ..style) = {
  let (w, h) = (spec.w * 1mm + 2 * grown, spec.h * 1mm + 2 * grown)
  place(dx: -grown, dy: -grown, if spec.shape == "token" {
    ellipse(width: w, height: h, ..style)
  } else if spec.shape == "hexagon" {
    polygon((w / 2, 0mm), (w, h / 4), (w, h * 0.75), (w / 2, h), (0mm, h * 0.75), (0mm, h / 4), ..style)
  } else { rect(width: w, height: h, ..style) })
}

// The room that lies safely inside its edge.
#let safe(spec) = {
  let (w, h) = (spec.w * 1mm, spec.h * 1mm)
  let rim = calc.min(3.5mm, calc.min(w, h) * 0.06)
  if spec.shape == "token" { (w * 0.7, h * 0.7) }
  else if spec.shape == "hexagon" { (w * 0.72, h * 0.62) }
  else { (w - 2 * rim, h - 2 * rim) }
}

#let picture(spec, width, height, fit) = image(data.pictures.at(spec.picture), width: width, height: height, fit: fit)

#let cover(spec, bleed) = {
  let (w, h) = (spec.w * 1mm + 2 * bleed, spec.h * 1mm + 2 * bleed)
  let radius = if spec.shape == "token" { 50% } else { 0mm }
  place(dx: -bleed, dy: -bleed, box(width: w, height: h, radius: radius, clip: true, picture(spec, w, h, "cover")))
}

// ---- The parts of a face

#let fact(spec, each, ink, colour) = {
  let is-labelled = each.label != () and (each.icon == () or calc.min(spec.w, spec.h) >= 38)
  set align(center)
  strong(text(fill: if ink != none { ink } else { colour }, words(each.icon + each.value, ink: ink, plain: colour)))
  if is-labelled { block(above: 0.22em, text(0.43em, par(leading: 0.25em, words(each.label)))) }
}

// Its facts stand side by side, and shrink together to fit the room.
#let slot(spec, name, size, width, height, ink: none) = {
  let facts = spec.slots.at(name, default: ())
  if facts == () { return none }
  let share = (width - (facts.len() - 1) * size * 0.35) / facts.len()
  let colour = if name == "middle" { dark } else { rgb(spec.accent).darken(15%) }
  let parts = facts.map(each => {
    let body = fact(spec, each, ink, colour)
    let natural = measure(text(size, body)).width + 0.1pt
    let room = calc.max(1mm, calc.min(share, natural))
    if natural <= share and measure(text(size, body)).height <= height { box(text(size, body)) }
    else { shrunk(spec, body, size, room, height, widest: each.widest + 1.1 * each.icon.len()) }
  })
  grid(columns: parts.len(), column-gutter: size * 0.35, ..parts)
}

#let ends(left-part, middle, right-part) = grid(
  columns: (auto, 1fr, auto), align: (left + horizon, center + horizon, right + horizon),
  left-part, middle, right-part,
)

#let heading-of(spec, width, height, unit) = {
  let ink = if spec.banded and not spec.low-ink { rgb(spec.ink) }
  set text(fill: if ink == none { dark } else { ink })
  let is-titled = spec.title != () or spec.subtitle != ()
  let corner(name) = slot(spec, name, unit * if is-titled { 1.55 } else { 2.1 }, width * if is-titled { 0.24 } else { 0.48 }, height, ink: ink)
  let (first, last) = (corner("top left"), corner("top right"))
  if not is-titled and first == none and last == none { return none }
  let taken = (first, last).map(part => if part == none { 0mm } else { measure(part).width + 1mm })
  let title = {
    set align(center)
    set par(leading: 0.3em)
    strong(words(spec.title, ink: ink))
    if spec.subtitle != () { block(above: 0.35em, text(0.6em, emph(words(spec.subtitle)))) }
  }
  ends(first, if is-titled { shrunk(spec, title, 1.35 * unit, width - taken.sum(), height, widest: spec.widest.title) }, last)
}

#let foot-of(spec, width, height, unit) = {
  let names = ("bottom left", "bottom", "bottom right")
  let shares = names.map(name => spec.slots.at(name, default: ()).len())
  if shares.sum() > 0 {
    ends(..names.zip(shares).map(((name, share)) => slot(spec, name, 1.55 * unit, (width - 2mm) * share / shares.sum(), height)))
  }
}

#let art(spec, width, height) = {
  let middle = slot(spec, "middle", calc.min(width, height) * if spec.icon == "" { 0.8 } else { 0.55 }, width, height * if spec.icon == "" { 1 } else { 0.5 })
  let room = height - if middle == none { 0mm } else { measure(middle).height + 0.5mm }
  let drawn = if room < 2.5mm { none } else if spec.picture != "" {
    picture(spec, width, room, "contain")
  } else if spec.icon != "" {
    let side(columns) = calc.min(width / columns, room / calc.ceil(spec.pips / columns))
    let columns = range(1, spec.pips + 1).sorted(key: columns => -side(columns)).first()
    let size = calc.min(side(columns) * 0.9, if spec.low-ink { 14mm } else { 0.62 * spec.w * 1mm })
    let pips = (icon(spec.icon, rgb(spec.accent), size),) * spec.pips
    stack(spacing: size * 0.1, ..pips.chunks(columns).map(row => stack(dir: ltr, spacing: size * 0.1, ..row)))
  } else if middle == none and spec.banded and room > 12mm {
    // With no art, its initial tells it from the others across the table.
    let initial = spec.label.filter(run => type(run) == str).join("").clusters().at(0, default: "")
    text(calc.min(room * 0.8, 26mm), fill: rgb(spec.accent).lighten(if spec.low-ink { 70% } else { 45% }), strong(initial))
  }
  box(width: width, height: height, align(center + horizon, stack(spacing: 0.5mm, ..(drawn, middle).filter(part => part != none))))
}

#let prose(facts, paragraphs) = {
  set align(left)
  set par(leading: 0.4em)
  set block(spacing: 0.62em)
  for each in facts { block(spacing: 0.45em, strong(words(each.slice(0, 1))) + words(each.slice(1))) }
  for each in paragraphs {
    block(inset: (left: each.depth * 0.6em), strong(words(each.lead)) + words(each.runs))
  }
}

// As many words of the paragraphs as that, and a sign that there were more.
#let cut-short(paragraphs, most) = {
  let kept = ()
  for each in paragraphs {
    let runs = each.runs.map(run => if type(run) == str { run.matches(regex("[^ \u{200b}]*[ \u{200b}]?")).map(found => found.text) } else { (run,) }).sum(default: ())
    if runs.len() >= most { return kept + (each + (runs: runs.slice(0, most) + ("…",)),) }
    kept.push(each)
    most -= calc.max(1, runs.len())
  }
  kept
}

// The type shrinks, and the art gives way, until it fits. Past that it is cut short.
#let body-of(spec, width, height, unit) = {
  if spec.facts == () and spec.text == () { return none }
  let has-art = spec.icon != "" or spec.picture != "" or "middle" in spec.slots
  let largest = width / calc.max(spec.widest.text, spec.widest.facts, 1)
  let set-in(size, paragraphs) = block(width: width, text(calc.min(size, largest), prose(spec.facts, paragraphs)))
  let tries = ((1, 0.4), (0.9, 0.33), (0.8, 0.25), (0.72, 0.18), (0.65, 0.12), (0.58, 0))
  for (size, spared) in tries.map(((share, spared)) => (calc.max(share * unit, smallest), spared)) + ((smallest, 0),) {
    let body = set-in(size, spec.text)
    if measure(body).height + 0.3 * size <= height * if has-art { 1 - spared } else { 1 } { return body }
  }
  let (low, high) = (0, 4096)
  while high - low > 1 {
    let most = calc.quo(low + high, 2)
    if measure(set-in(smallest, cut-short(spec.text, most))).height <= height - 1pt { low = most } else { high = most }
  }
  unfit(spec)
  shrunk(spec, prose(spec.facts, cut-short(spec.text, low)), calc.min(smallest, largest), width, calc.max(height, 0.5mm))
}

#let signature(spec, width, unit) = {
  let owner = if spec.owner != none {
    box(fill: rgb(spec.owner.fill), radius: 1em, inset: (x: 0.6em, y: 0.22em), text(fill: rgb(spec.owner.ink), strong(spec.owner.word)))
  }
  let mark = if spec.mark != "" { if spec.banded [◆ #emph(spec.mark)] else [◆] }
  let parts = (owner, if spec.players != "" { spec.players }, mark).filter(part => part != none)
  if parts != () {
    shrunk(spec, align(center, parts.join(" ")), calc.max(0.7 * unit, 5pt), width, calc.max(1.3 * unit, 8pt))
  }
}

// ---- Whole faces

#let tile-face(spec, bleed, unit) = {
  let (w, h) = (spec.w * 1mm, spec.h * 1mm)
  let ground(grown) = place(dx: -grown, dy: -grown, image(bytes(spec.edges), format: "svg", width: w + 2 * grown, height: h + 2 * grown, fit: "stretch"))
  if bleed > 0mm { ground(bleed) }
  ground(0mm)
  // The ways leave its four quarters free.
  let (across, down, rim) = (w * 0.32, h * 0.32, w * 0.04)
  let quarter(corner, body) = place(box(width: w, height: h, inset: rim, align(corner, body)))
  quarter(top + left, art(spec, across, down))
  let figures = spec.slots.keys().filter(name => name != "middle")
  quarter(top + right, stack(spacing: 0.5mm, ..figures.map(name => slot(spec, name, unit, across, down / figures.len() - 0.5mm))))
  quarter(bottom + left, stack(spacing: 1mm, signature(spec, across, unit), shrunk(spec, emph(words(spec.label)), 0.8 * unit, across, down / 2)))
  quarter(bottom + right, body-of(spec + (icon: "", picture: ""), across, down, 0.7 * unit))
}

#let face(spec, bleed) = context {
  let (w, h) = (spec.w * 1mm, spec.h * 1mm)
  let unit = calc.max(6.5pt, 9.5pt * calc.pow(calc.min(spec.w, spec.h) / 63.5, 0.45))
  if spec.edges != "" { return tile-face(spec, bleed, unit) }
  let (width, height) = safe(spec)
  let (x, y, gap) = ((w - width) / 2, (h - height) / 2, calc.min(2mm, height * 0.03))
  let tall(part) = if part == none { 0mm } else { measure(block(width: width, part)).height + gap }
  let head = heading-of(spec, width, height * 0.24, unit)
  let foot = foot-of(spec, width, height * 0.22, unit)
  let signed = signature(spec, width, unit)
  let above = tall(head) + if spec.banded { y * 0.7 } else { 0mm }
  let room = height - above - tall(foot) - tall(signed)
  let body = body-of(spec, width, room - gap, unit)
  let put(down, part) = place(dx: x, dy: y + down, block(width: width, part))
  outline(spec, grown: bleed, fill: rgb(spec.ground), stroke: none)
  if spec.banded {
    let rule = if spec.low-ink { (bottom: 1pt + rgb(spec.accent)) }
    place(dx: -bleed, dy: -bleed, rect(width: w + 2 * bleed, height: bleed + y + above - gap, fill: rgb(spec.band), stroke: rule))
  }
  put(0mm, head)
  let is-bare = (head, foot, body) == (none,) * 3 and spec.slots == (:)
  if is-bare and spec.picture != "" and spec.shape != "hexagon" { cover(spec, bleed) }
  else if room - tall(body) > 1mm { put(above, art(spec, width, room - tall(body))) }
  put(above + room - tall(body) + gap / 2, body)
  put(above + room + gap, foot)
  put(above + room + tall(foot) + gap, signed)
}

#let back(spec, bleed) = context {
  let (w, h, ink) = (spec.w * 1mm, spec.h * 1mm, rgb(spec.ink))
  let (width, height) = safe(spec)
  outline(spec, grown: bleed, fill: rgb(spec.ground), stroke: none)
  if spec.picture != "" { return cover(spec, bleed) }
  let size = calc.min(width, height)
  let name = if spec.text != () {
    shrunk(spec, align(center, text(fill: ink, par(leading: 0.4em, strong(words(spec.text))))), calc.max(6pt, size * 0.1), width * 0.85, height * 0.3, widest: spec.widest)
  }
  let drawn = if spec.icon != "" { icon(spec.icon, ink, size * if spec.low-ink { 0.2 } else if name == none { 0.9 } else { 0.55 }) }
  // A frame near the edge would show up the slightest slip of the printer.
  if size > 30mm { outline(spec, grown: -5mm, stroke: 0.7pt + ink.transparentize(45%), ..if spec.shape in ("card", "tile") { (radius: 2mm) }) }
  place(box(width: w, height: h, align(center + horizon, stack(spacing: size * 0.06, ..(drawn, name).filter(part => part != none)))))
}

// The net of a cube, with tabs for glue.
#let die(spec, bleed) = context {
  let (side, edge) = (spec.side * 1mm, 0.4pt + dark)
  let tab = (spec.w * 1mm - 3 * side) / 2
  let flap(x, y, turn) = place(dx: tab + x * side, dy: y * side, rotate(turn, box(width: side, height: side,
    place(dy: side, polygon((0mm, 0mm), (side, 0mm), (side * 0.8, tab * 0.9), (side * 0.2, tab * 0.9), stroke: edge)))))
  for (x, y, turn) in ((1, 3, 0deg), (0, 1, 0deg), (0, 1, 90deg), (0, 1, 180deg), (2, 1, 0deg), (2, 1, 180deg), (2, 1, 270deg)) { flap(x, y, turn) }
  for ((x, y), runs) in ((1, 0), (0, 1), (1, 1), (1, 3), (2, 1), (1, 2)).zip(spec.faces) {
    let shown = align(center, strong(words(runs, plain: rgb(spec.accent))))
    let widest = runs.map(run => if type(run) == str { 0.6 * calc.max(..run.split(" ").map(str.len)) } else { 1.1 }).sum(default: 1)
    place(dx: tab + x * side, dy: y * side, rect(width: side, height: side, inset: 0mm, fill: rgb(spec.ground), stroke: edge,
      align(center + horizon, shrunk(spec, shown, side * 0.6, side * 0.85, side * 0.8, widest: widest))))
  }
}

#let mat(spec, bleed) = context {
  let (w, accent, gap) = (spec.w * 1mm, rgb(spec.accent), 3mm)
  let (width, edge) = (w - 2 * gap, 0.6pt + accent)
  outline(spec, grown: bleed, fill: rgb(spec.ground), stroke: none)
  place(dx: -bleed, dy: -bleed, rect(width: w + 2 * bleed, height: 14mm + bleed, fill: rgb(spec.owner.fill), stroke: (bottom: edge)))
  place(dx: 5mm, box(height: 14mm, text(fill: rgb(spec.owner.ink), grid(columns: 2, rows: 14mm, align: horizon,
    shrunk(spec, strong(spec.owner.word), 18pt, 50mm, 10mm),
    shrunk(spec, align(right, words(spec.steps)), 11pt, w - 60mm, 10mm)))))
  let across = (width + gap) / calc.max(1, spec.columns) - gap
  let bay(title) = rect(width: across, height: spec.bay * 1mm, radius: 2mm, inset: (y: 2mm), stroke: (paint: accent, thickness: 0.6pt, dash: "dashed"),
    shrunk(spec, align(center, strong(words(title))), 11pt, across - 2mm, 9mm))
  let track(each) = {
    let side = calc.min(30mm, (width - 36mm) / each.cells.len())
    grid(columns: (36mm,) + (side,) * each.cells.len(), rows: 13mm, align: center + horizon,
      stroke: (x, y) => if x > 0 { edge }, fill: (x, y) => if x > 10 and each.cells.len() == 20 { none } else if x > 0 { white },
      shrunk(spec, align(left, strong(words(each.title))), 11pt, 33mm, 11mm),
      ..each.cells.map(cell => shrunk(spec, align(center, words(cell)), 11pt, side - 1mm, 11mm)))
  }
  let bays = if spec.bays != () { (grid(columns: spec.columns, gutter: gap, ..spec.bays.map(bay)),) } else { () }
  place(dx: gap, dy: 14mm + gap, stack(spacing: gap, ..spec.tracks.map(track), ..bays))
}

#let drawn(spec, bleed: 0mm, edge: none) = box(width: spec.w * 1mm, height: spec.h * 1mm, {
  set align(top + left)
  set text(font: "Libertinus Serif", fill: dark, ligatures: false, hyphenate: false, overhang: false)
  set par(justify: false)
  (face: face, back: back, die: die, mat: mat).at(spec.draw)(spec, bleed)
  if edge != none and spec.draw != "die" { outline(spec, stroke: edge) }
})
