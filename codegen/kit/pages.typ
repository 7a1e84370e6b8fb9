// The pages to cut up, as `imposition.py` and `boards.py` laid them out.

#import "faces.typ": dark, data, drawn, icon, measuring, outline, words

#let (hairline, bleed) = (0.25pt + luma(130), data.bleed * 1mm)
#let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
#let segment(x1, y1, x2, y2, stroke) = at(0, 0, line(start: (x1 * 1mm, y1 * 1mm), end: (x2 * 1mm, y2 * 1mm), stroke: stroke))

#let centred(x, y, turn, spec, body) = at(x, y, rotate(turn * 1deg, box(width: 0mm, height: 0mm, at(-spec.w / 2, -spec.h / 2, body))))

#let caption(words, length) = context box(width: length * 1mm, text(6.5pt, fill: luma(70), font: "Libertinus Serif")[
  #box(width: 1fr, height: 1.1em, baseline: 0.3em, clip: true, inset: (top: 0.15em))[#counter(page).display() · #data.title · #words] #data.credit
])

#let mark(each) = {
  let (x, y, right-edge, bottom-edge) = each.box
  let (width, height) = ((right-edge - x) * 1mm, (bottom-edge - y) * 1mm)
  if "place" in each {
    at(x, y, drawn(data.specs.at(each.place), edge: 0.5pt + luma(90)))
    if each.note != "" { at(x + 1, bottom-edge - 3, text(7pt, each.note)) }
  } else if "line" in each {
    let (first, ..rest) = each.line.map(point => point.map(part => part * 1mm))
    let stroke = (paint: rgb(each.colour), thickness: each.width * 1mm, cap: each.cap, join: "round")
    if rest == (first,) { at(x + each.width / 2, y + each.width / 2, circle(radius: each.width * 0.5mm, fill: stroke.paint)) }
    else { at(0, 0, curve(stroke: stroke, curve.move(first), ..rest.map(point => curve.line(point)))) }
  } else if "words" in each {
    at(x, y, rotate(each.angle * 1deg, box(width: width, height: height, align(center + horizon, words(each.words)))))
  } else if "heading" in each {
    at(..each.at, box(width: width, text(14pt, strong(words(each.heading)))))
  } else if "key" in each {
    let swatch = rect(width: 8mm, height: 8mm, inset: 1mm, fill: rgb(each.fill), stroke: 0.5pt + luma(90), if each.icon != "" { icon(each.icon, rgb(each.ink), 6mm) })
    at(x, y, grid(columns: (10mm, width - 11mm), align: horizon, swatch, words(each.key)))
  } else { at(x, y, box(width: width, emph(words(each.caption)))) }
}

#let poster(each) = {
  let (width, height) = each.size.map(side => side * 1mm)
  box(width: width, height: height, fill: if each.ground == "" { white } else { rgb(each.ground) }, measuring(() => each.marks.map(mark).join()))
}

// One page of something large. Dashes outside it show how far the next page lies over it.
#let tile(each) = {
  let window = each.window
  let (across, down) = if window.sideways { data.paper.rev() } else { data.paper }
  let (x, y) = ((across - window.width) / 2, (down - window.height) / 2)
  page(width: across * 1mm, height: down * 1mm, margin: 0mm, footer: none, foreground: none, {
    at(x, y, box(width: window.width * 1mm, height: window.height * 1mm, clip: true, at(-window.x, -window.y, poster(each))))
    at(x, y, rect(width: window.width * 1mm, height: window.height * 1mm, stroke: hairline))
    let (right-edge, bottom-edge, pen) = (x + window.width, y + window.height, 0.5pt + black)
    if window.column < window.columns {
      for start in (y - 4, bottom-edge + 1) { segment(right-edge - data.overlap, start, right-edge - data.overlap, start + 3, pen) }
    }
    if window.row < window.rows {
      for start in (x - 4, right-edge + 1) { segment(start, bottom-edge - data.overlap, start + 3, bottom-edge - data.overlap, pen) }
    }
    let part = if window.rows * window.columns > 1 [: row #window.row of #window.rows, column #window.column of #window.columns]
    at(10, calc.min(bottom-edge + 5, down - 7), caption([#each.caption#part], across - 20))
  })
}

#let sheet(each) = {
  let (across, down) = data.paper
  page(width: across * 1mm, height: down * 1mm, margin: 0mm, footer: none, foreground: none, {
    // No printer lines up its two sides exactly, so backs always have a little bleed.
    for (number, x, y, turn, _) in each.placed.filter(placed => not placed.last()) {
      let spec = data.specs.at(number)
      centred(x, y, turn, spec, outline(spec, grown: calc.max(bleed, 1.5mm), fill: rgb(spec.ground), stroke: none))
    }
    measuring(() => for (number, x, y, turn, outlined) in each.placed {
      let spec = data.specs.at(number)
      // With bleed, a line would only spoil an edge that the marks already give.
      let edge = if outlined and (bleed == 0mm or spec.shape in ("token", "hexagon")) { hairline }
      centred(x, y, turn, spec, drawn(spec, bleed: bleed, edge: edge))
    })
    for ends in each.marks { segment(..ends, 0.4pt + black) }
    if each.fold { segment(across / 2, 5, across / 2, down - 5, (thickness: 0.5pt, dash: "dashed")) }
    if each.top >= 11 { at(10, each.top - 8, caption(each.caption, across - 20)) }
    else if each.left >= 9 { at(each.left - 7, down - 10, rotate(-90deg, origin: top + left, caption(each.caption, down - 20))) }
    else if each.caption != "" { at(10, calc.max(0.3, each.top - 7), caption(each.caption, across - 20)) }
  })
}

#let cut-outs() = {
  for each in data.single { if "window" in each { tile(each) } else { sheet(each) } }
  if data.double != () {
    if data.duplex {
      set page(footer: none, background: text(9pt, fill: gray)[This page is blank so that the next sheet starts on a front.])
      pagebreak(to: "odd", weak: true)
    }
    for each in data.double { sheet(each) }
  }
}

// For the cover: which pages go on one side of the paper, and which on both.
#let how-to-print(two-sided) = context {
  let last = counter(page).final().first()
  let first = last - data.double.len() + 1
  [Print at 100%, with no “fit to page”. This bar is then 50 mm long: #box(rect(width: 50mm, height: 2mm, fill: dark))]
  if data.double != () [

    Print #if first == 2 [page 1] else [pages 1 to #(first - 1)] on one side, and #if first == last [page #last] else [pages #first to #last] #two-sided.
  ]
  if data.single.any(each => "window" in each and each.window.rows * each.window.columns > 1) [

    Cut out each part of a board. Glue it over its neighbour, up to the marks, so that #data.overlap mm overlap.
  ]
}

// Each on a page of its own size, for PNG files.
#let pictures() = for each in data.wanted {
  set page(width: auto, height: auto, margin: 0mm, fill: none)
  if type(each) == int { page(margin: bleed, block(measuring(() => drawn(data.specs.at(each), bleed: bleed)))) }
  else { page(block(poster(each))) }
}
