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

// A part knows its size, so that nothing is measured twice: the typesetter keeps every measurement,
// and nested grids took 2 MB a card.
#let part(body, width, height) = (body: body, w: width, h: height)
#let nothing = part(none, 0mm, 0mm)
#let put(x, y, each) = if each.body != none { place(top + left, dx: x, dy: y, block(width: each.w, each.body)) }

// In the largest type that fits, up to `size`. `widest` is its widest word, in ems.
#let fitted(spec, body, size, width, height, widest: 0) = {
  let size = calc.min(size, width / calc.max(widest, 0.1))
  let needed(size) = measure(text(size, body), width: width).height
  let guess = needed(size)
  while guess > height and size > 0.05pt {
    size *= calc.min(0.92, calc.max(0.5, calc.sqrt(calc.max(height, 0mm) / guess)))
    guess = needed(size)
  }
  part(if size < 3.5pt { unfit(spec) } + text(size, body), width, guess)
}

#let shrunk(..arguments) = {
  let found = fitted(..arguments)
  block(width: found.w, found.body)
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
  set par(leading: 0.22em)
  text(weight: "bold", fill: if ink != none { ink } else { colour }, words(each.icon + each.value, ink: ink, plain: colour))
  if is-labelled { linebreak(); text(0.43em, fill: if ink != none { ink } else { dark }, words(each.label)) }
}

// Its facts stand side by side, and each shrinks to fit its share of the room.
#let slot(spec, name, size, width, height, ink: none) = {
  let facts = spec.slots.at(name, default: ())
  if facts == () { return nothing }
  let gap = calc.min(size * 0.35, width / (4 * facts.len()))
  let share = (width + gap) / facts.len() - gap
  let colour = if name == "middle" { dark } else { rgb(spec.accent).darken(15%) }
  let (x, tallest, placed) = (0mm, 0mm, ())
  for each in facts {
    let body = fact(spec, each, ink, colour)
    let natural = measure(text(size, body))
    let found = if natural.width <= share and natural.height <= height {
      part(text(size, body), natural.width + 0.1pt, natural.height)
    } else {
      fitted(spec, body, size, calc.min(share, natural.width + 0.1pt), height, widest: each.widest + 1.1 * each.icon.len())
    }
    placed.push(put(x, 0mm, found))
    (x, tallest) = (x + found.w + gap, calc.max(tallest, found.h))
  }
  part(placed.join(), x - gap, tallest)
}

// One part at each end, and one between them.
#let ends(width, first, middle, last) = {
  let height = calc.max(first.h, middle.h, last.h)
  let x = calc.clamp(((width - middle.w) / 2).pt(), first.w.pt(), calc.max(first.w, width - last.w - middle.w).pt()) * 1pt
  let placed = ((0mm, first), (x, middle), (width - last.w, last)).map(((x, each)) => put(x, (height - each.h) / 2, each))
  part(placed.join(), width, height)
}

#let heading-of(spec, width, height, unit) = {
  let ink = if spec.banded and not spec.low-ink { rgb(spec.ink) }
  let is-titled = spec.title != () or spec.subtitle != ()
  let (size, share) = if is-titled { (1.55 * unit, 0.24) } else { (2.1 * unit, 0.48) }
  let (first, last) = ("top left", "top right").map(name => slot(spec, name, size, width * share, height, ink: ink))
  let title = {
    set align(center)
    set par(leading: 0.3em)
    set text(fill: if ink == none { dark } else { ink })
    text(weight: "bold", words(spec.title, ink: ink))
    if spec.subtitle != () { if spec.title != () { linebreak() }; text(0.6em, style: "italic", words(spec.subtitle)) }
  }
  // A short title stays in the middle, whatever stands in one corner.
  let taken = if spec.letters <= 12 and spec.banded { 2 * calc.max(first.w, last.w) } else { first.w + last.w }
  let room = width - taken - if taken > 0mm { 2mm } else { 0mm }
  ends(width, first, if is-titled { fitted(spec, title, 1.35 * unit, room, height, widest: spec.widest.title) } else { nothing }, last)
}

#let foot-of(spec, width, height, unit) = {
  let names = ("bottom left", "bottom", "bottom right")
  let shares = names.map(name => spec.slots.at(name, default: ()).len())
  ends(width, ..names.zip(shares).map(((name, share)) => slot(spec, name, 1.55 * unit, 0.95 * width * share / calc.max(1, shares.sum()), height)))
}

#let art(spec, width, height) = {
  let is-alone = spec.icon == "" and spec.picture == ""
  let middle = slot(spec, "middle", calc.min(width, height) * if is-alone { 0.8 } else { 0.55 }, width, height * if is-alone { 1 } else { 0.5 })
  let gap = if middle == nothing or is-alone { 0mm } else { 0.5mm }
  let room = height - middle.h - gap
  let drawn = if room < 2.5mm { nothing } else if spec.picture != "" {
    part(picture(spec, width, room, "contain"), width, room)
  } else if spec.icon != "" {
    let side(columns) = calc.min(width / columns, room / calc.ceil(spec.pips / columns))
    let columns = range(1, spec.pips + 1).sorted(key: columns => -side(columns)).first()
    let step = calc.min(side(columns), if spec.low-ink { 15mm } else { 0.68 * spec.w * 1mm })
    let (pip, rows) = (part(icon(spec.icon, rgb(spec.accent), 0.9 * step), 0.9 * step, 0.9 * step), range(spec.pips).chunks(columns))
    let placed = for (down, row) in rows.enumerate() {
      for across in range(row.len()) { put((width - row.len() * step) / 2 + (across + 0.05) * step, (down + 0.05) * step, pip) }
    }
    part(placed, width, rows.len() * step)
  } else if middle == nothing and spec.banded and room > 16mm {
    // With no art, its initial tells it from the others across the table.
    let (size, pale) = (calc.min(room * 0.8, 26mm), rgb(spec.accent).lighten(if spec.low-ink { 70% } else { 45% }))
    part(align(center, text(size, fill: pale, weight: "bold", spec.initial)), width, 0.7 * size)
  } else { nothing }
  let y = (height - drawn.h - gap - middle.h) / 2
  part(put(0mm, y, drawn) + put((width - middle.w) / 2, y + drawn.h + gap, middle), width, height)
}

#let prose(facts, paragraphs) = {
  set par(leading: 0.4em)
  set block(spacing: 0.62em)
  let bold(runs) = text(weight: "bold", words(runs))
  if facts != () { block(facts.map(each => bold(each.slice(0, 1)) + words(each.slice(1))).join(linebreak())) }
  for each in paragraphs { block(inset: (left: each.depth * 0.6em), bold(each.lead) + words(each.runs)) }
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
  if spec.facts == () and spec.text == () { return nothing }
  let has-art = spec.icon != "" or spec.picture != "" or "middle" in spec.slots
  let largest = width / calc.max(spec.widest.text, spec.widest.facts, 1)
  let set-in(size, paragraphs) = {
    let body = text(calc.min(size, largest), prose(spec.facts, paragraphs))
    part(body, width, measure(body, width: width).height + 0.25 * size)
  }
  let tries = ((1, 0.4), (0.9, 0.33), (0.8, 0.25), (0.72, 0.18), (0.65, 0.12), (0.58, 0), (0, 0))
  let last = none
  for (share, spared) in tries {
    let (size, room) = (calc.max(share * unit, smallest), height * if has-art { 1 - spared } else { 1 })
    // Its height falls no faster than the square of the size, which rules out some tries.
    if last != none and size > smallest and last.h * calc.pow(size / last.size, 2) > room { continue }
    last = set-in(size, spec.text) + (size: size)
    if last.h <= room { return last + if largest < 3.5pt { (body: unfit(spec) + last.body) } }
  }
  let (low, high) = (0, 4096)
  while high - low > 1 {
    let most = calc.quo(low + high, 2)
    if set-in(smallest, cut-short(spec.text, most)).h <= height { low = most } else { high = most }
  }
  let found = fitted(spec, prose(spec.facts, cut-short(spec.text, low)), calc.min(smallest, largest), width, height)
  found + (body: unfit(spec) + found.body)
}

#let signature(spec, width, unit) = {
  let owner = if spec.owner != none {
    box(fill: rgb(spec.owner.fill), radius: 1em, inset: (x: 0.6em, y: 0.22em), baseline: 0.22em, text(fill: rgb(spec.owner.ink), weight: "bold", spec.owner.word))
  }
  let mark = if spec.mark != "" { if spec.banded [◆ #emph(spec.mark)] else [◆] }
  let parts = (owner, if spec.players != "" { spec.players }, mark).filter(each => each != none)
  if parts == () { return nothing }
  fitted(spec, align(center, parts.join(" ")), calc.max(0.7 * unit, 5pt), width, 1.8 * unit)
}

// ---- Whole faces

#let tile-face(spec, bleed, unit) = {
  let (w, h) = (spec.w * 1mm, spec.h * 1mm)
  for grown in (bleed, 0mm).dedup() {
    place(dx: -grown, dy: -grown, image(bytes(spec.edges), format: "svg", width: w + 2 * grown, height: h + 2 * grown, fit: "stretch"))
  }
  // The ways leave its four quarters free.
  let (across, down, rim) = (w * 0.32, h * 0.32, w * 0.04)
  put(rim, rim, art(spec, across, down))
  let figures = spec.slots.keys().filter(name => name != "middle")
  for (at, name) in figures.enumerate() {
    let found = slot(spec, name, 1.3 * unit, across, down / figures.len() - 0.3mm)
    put(w - rim - found.w, rim + at * down / figures.len(), found)
  }
  let name = fitted(spec, emph(words(spec.label)), 0.75 * unit, across, down / 2, widest: spec.widest.label)
  let signed = signature(spec, across, 0.6 * unit)
  put(rim, h - rim - name.h, name)
  put(rim, h - rim - name.h - signed.h - 0.5mm, signed)
  let body = body-of(spec + (icon: "", picture: ""), across, down, 0.7 * unit)
  put(w - rim - across, h - rim - body.h, body)
}

#let face(spec, bleed) = {
  let (w, h) = (spec.w * 1mm, spec.h * 1mm)
  let unit = calc.max(6.5pt, 9.5pt * calc.pow(calc.min(spec.w, spec.h) / 63.5, 0.45))
  if spec.edges != "" { return tile-face(spec, bleed, unit) }
  let (width, height) = safe(spec)
  let (x, y, gap) = ((w - width) / 2, (h - height) / 2, calc.min(2mm, height * 0.03))
  let tall(each) = if each.body == none { 0mm } else { each.h + gap }
  let head = heading-of(spec, width, height * if spec.banded { 0.24 } else { 0.36 }, unit)
  let foot = foot-of(spec, width, height * 0.22, unit)
  let signed = signature(spec, width, unit)
  let above = tall(head) + if spec.banded { y * 0.7 } else { 0mm }
  let room = height - above - tall(foot) - tall(signed)
  let body = body-of(spec, width, room - gap, unit)
  outline(spec, grown: bleed, fill: rgb(spec.ground), stroke: none)
  if spec.banded {
    let rule = if spec.low-ink { (bottom: 1pt + rgb(spec.accent)) }
    place(dx: -bleed, dy: -bleed, rect(width: w + 2 * bleed, height: bleed + y + above - gap, fill: rgb(spec.band), stroke: rule))
  }
  put(x, y, head)
  let is-bare = head.body == none and body.body == none and spec.slots == (:)
  if is-bare and spec.picture != "" and spec.shape != "hexagon" { cover(spec, bleed) }
  else if room - tall(body) > 1mm { put(x, y + above, art(spec, width, room - tall(body))) }
  put(x, y + above + room - body.h, body)
  put(x, y + above + room + gap, foot)
  put(x, y + height - signed.h, signed)
}

#let back(spec, bleed) = {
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
#let die(spec, bleed) = {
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

#let mat(spec, bleed) = {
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

// `drawn` measures, so it is called in one of these. One for a whole page lets copies share the work.
#let measuring(draw) = {
  set text(font: "Libertinus Serif", size: 10pt, fill: dark, ligatures: false, hyphenate: false, overhang: false)
  set par(justify: false)
  context draw()
}

#let drawn(spec, bleed: 0mm, edge: none) = box(width: spec.w * 1mm, height: spec.h * 1mm, {
  set align(top + left)
  (face: face, back: back, die: die, mat: mat).at(spec.draw)(spec, bleed)
  if edge != none and spec.draw != "die" { outline(spec, stroke: edge) }
})
