if(CLSCOPE_WINDOW)
  add_dependencies(ui_capture_test capture_guest)
endif()
