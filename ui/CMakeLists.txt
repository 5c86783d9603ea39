file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(clscope_ui STATIC ${sources})
set_target_properties(clscope_ui PROPERTIES AUTOMOC ON)
# Where oneTBB is installed, <execution> brings it in, and it has a function called emit.
target_compile_definitions(clscope_ui PUBLIC QT_NO_KEYWORDS)
target_compile_options(clscope_ui PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(clscope_ui PUBLIC clscope_engine Qt6::Widgets Qt6::DBus PRIVATE Qt6::Charts Qt6::Svg)
precompile_headers(clscope_ui
  <QAbstractItemModel> <QApplication> <QBoxLayout> <QComboBox> <QHeaderView> <QLabel> <QLineEdit> <QPainter>
  <QPushButton> <QTableView> <QTimer> <QWidget>)

find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
target_include_directories(clscope_ui SYSTEM PRIVATE ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(clscope_ui PRIVATE ${QSCINTILLA_LIBRARY})

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(clscope_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
