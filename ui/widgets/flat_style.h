// Qt's Fusion style, with a default button and tabs that stand out, and outlines that show on a dark palette.
#pragma once

#include <QProxyStyle>

namespace clscope {

// A default push button is filled with the highlight colour. A tool button with this property is drawn as a
// tab.
constexpr auto kTabProperty = "drawn_as_tab";

class FlatStyle : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override;
  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                         const QWidget* widget) const override;
};

}  // namespace clscope
