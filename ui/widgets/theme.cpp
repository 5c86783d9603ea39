#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QLabel>
#include <array>
#include <utility>

#include "ui/widgets/flat_style.h"

namespace clscope::theme {
namespace {

Scheme applied_scheme = Scheme::System;
bool desktop_prefers_dark = false;

QColor either(QRgb light, QRgb dark) { return {is_dark() ? dark : light}; }

QPalette make_palette(bool dark) {
  const auto pick = [dark](QRgb on_light, QRgb on_dark) { return QColor(dark ? on_dark : on_light); };
  const QColor window = pick(0xF3F4F6, 0x2A2D32);
  const QColor ink = pick(0x1C2024, 0xE6E8EB);
  QPalette palette(pick(0xFDFDFE, 0x383C43), window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, ink);
    palette.setColor(QPalette::Disabled, role, mix(ink, window, 0.55F));
  }
  palette.setColor(QPalette::Base, pick(0xFFFFFF, 0x1D1F23));
  palette.setColor(QPalette::AlternateBase, pick(0xF6F8FA, 0x24272B));
  palette.setColor(QPalette::ToolTipBase, pick(0xFFFFFF, 0x3A3E45));
  palette.setColor(QPalette::PlaceholderText, mix(ink, window, 0.35F));
  palette.setColor(QPalette::Highlight, pick(0x0B6BB5, 0x2673B8));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, pick(0x0B6BB5, 0x6CB8F0));
  palette.setColor(QPalette::LinkVisited, palette.color(QPalette::Link));
  palette.setColor(QPalette::Mid, pick(0xC3C8CF, 0x4A4F57));
  return palette;
}

}  // namespace

QColor mix(const QColor& from, const QColor& to, float share) {
  const auto between = [share](float a, float b) { return a + (b - a) * share; };
  return QColor::fromRgbF(between(from.redF(), to.redF()), between(from.greenF(), to.greenF()),
                          between(from.blueF(), to.blueF()));
}

bool is_dark() { return QApplication::palette().color(QPalette::Window).lightness() < 128; }

QColor series(int index) {
  // Okabe and Ito's palette, with the two blues swapped on a dark ground.
  constexpr std::array<QRgb, 8> kLight{0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                       0xCC79A7, 0x56B4E9, 0xB8AC1E, 0x555555};
  constexpr std::array<QRgb, 8> kDark{0x56B4E9, 0xE69F00, 0x2BBF94, 0xF0782A,
                                      0xCC79A7, 0x2C7FC0, 0xF0E442, 0xBBBBBB};
  const std::size_t slot = static_cast<std::size_t>(index) % kLight.size();
  return either(kLight[slot], kDark[slot]);
}

QColor muted_text() {
  const QPalette palette = QApplication::palette();
  return mix(palette.color(QPalette::WindowText), palette.color(QPalette::Window), 0.32F);
}

QColor text(Tone tone) {
  switch (tone) {
    case Tone::Success:
      return either(0x00704F, 0x4FD1A5);
    case Tone::Warning:
      return either(0x8A5A00, 0xF0B849);
    case Tone::Error:
      return either(0xB8321A, 0xFF8F78);
    case Tone::Note:
      break;
  }
  return either(0x0B6BB5, 0x6CB8F0);
}

QColor background(Tone tone) { return mix(QApplication::palette().color(QPalette::Base), text(tone), 0.13F); }

QFont fixed_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setStyleHint(QFont::Monospace);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

QFont heading_font(double scale) {
  QFont font = QApplication::font();
  font.setWeight(QFont::DemiBold);
  font.setPointSizeF(font.pointSizeF() * scale);
  return font;
}

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* heading(const QString& text, double scale) {
  QLabel* label = plain_label(text);
  label->setFont(heading_font(scale));
  return label;
}

QLabel* caption(const QString& text) {
  QLabel* label = plain_label(text);
  label->setWordWrap(true);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QString plain_tooltip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

Scheme scheme() { return applied_scheme; }

void apply(Scheme scheme) {
  applied_scheme = scheme;
  if (QApplication::style()->name() == "fusion") QApplication::setStyle(new FlatStyle);
  if (scheme != Scheme::System) return QApplication::setPalette(make_palette(scheme == Scheme::Dark));

  // A palette with no role set hands every colour back to the desktop. One that has no colours of its own
  // leaves Fusion's grey.
  constexpr QRgb kFusionGrey = 0xFFEFEFEF;
  QApplication::setPalette(QPalette());
  const bool has_own_colours = QApplication::palette().color(QPalette::Window).rgb() != kFusionGrey;
  if (!has_own_colours || (desktop_prefers_dark && !is_dark()))
    QApplication::setPalette(make_palette(desktop_prefers_dark));
}

void set_desktop_prefers_dark(bool dark) {
  if (std::exchange(desktop_prefers_dark, dark) != dark) apply(applied_scheme);
}

}  // namespace clscope::theme
