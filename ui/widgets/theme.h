// Colours and fonts that suit the application's palette, light or dark.
// Read them when painting, or again on QEvent::PaletteChange.
#pragma once

#include <QColor>
#include <QFont>
#include <QString>
#include <cstdint>

class QLabel;

namespace clscope::theme {

constexpr int kMargin = 8;   // around a page's content
constexpr int kSpacing = 6;  // between controls

enum class Tone : std::uint8_t { Note, Success, Warning, Error };

bool is_dark();
QColor mix(const QColor& from, const QColor& to, float share);

// For charts: colours that colour-blind people can tell apart. They repeat after eight.
QColor series(int index);
QColor muted_text();
QColor text(Tone tone);
QColor background(Tone tone);

QFont fixed_font();
QFont heading_font(double scale = 1);

// Plain-text labels that follow the palette. A caption is muted and wraps.
QLabel* plain_label(const QString& text = {});
QLabel* heading(const QString& text, double scale = 1);
QLabel* caption(const QString& text = {});

// Any text as a tooltip that wraps and is never read as markup.
QString plain_tooltip(const QString& text);

enum class Scheme : std::uint8_t { System, Light, Dark };
// Sets the palette, and the style unless the desktop has one of its own.
void apply(Scheme scheme);
void set_desktop_prefers_dark(bool dark);
Scheme scheme();

}  // namespace clscope::theme
