file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
join_sources(sources query_page "panels/(import|query)/")
join_sources(sources kernel_page "panels/(cache|kernel|profile|tune)/")
join_sources(sources other_pages "panels/|window/")
join_sources(sources widgets "[a-z]")

# AUTOMOC reads Qt's headers again for each of ours, which takes longer than compiling its result.
list(TRANSFORM headers PREPEND -f OUTPUT_VARIABLE includes)
add_custom_command(
  OUTPUT meta_objects.cpp
  COMMAND ${CMAKE_COMMAND} -E cat ${headers} > all_headers.txt
  COMMAND Qt6::moc all_headers.txt ${includes} -o meta_objects.cpp
  DEPENDS ${headers})

add_library(clscope_ui STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/meta_objects.cpp)
# Where oneTBB is installed, <execution> brings it in, and it has a function called emit.
target_compile_definitions(clscope_ui PUBLIC QT_NO_KEYWORDS)
target_compile_options(clscope_ui PRIVATE $<$<CONFIG:Release>:-Og>)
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
